#include "clients/cli/values.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "common/base/clock.h"
#include "common/base/utf8.h"

namespace backseat::cli {
namespace {

// Beyond every limit of the server, which then names the real one.
constexpr double kMostSeconds = 1e9;

absl::StatusOr<std::vector<double>> ParseNumbers(absl::string_view word, size_t count,
                                                 absl::string_view form) {
  const std::vector<absl::string_view> parts = absl::StrSplit(word, ',');
  std::vector<double> numbers;
  for (const absl::string_view part : parts) {
    double number = 0;
    if (parts.size() != count || !absl::SimpleAtod(part, &number) || !std::isfinite(number)) {
      return absl::InvalidArgumentError(absl::StrCat("takes ", form));
    }
    numbers.push_back(number);
  }
  return numbers;
}

}  // namespace

absl::StatusOr<std::string> ParseText(absl::string_view word) {
  if (ToValidUtf8(word) != word) return absl::InvalidArgumentError("must be UTF-8");
  return std::string(word);
}

absl::StatusOr<std::string> ParseName(absl::string_view word) {
  RETURN_IF_ERROR(ParsePath(word).status());
  return ParseText(word);
}

absl::StatusOr<std::string> ParsePath(absl::string_view word) {
  if (word.empty()) return absl::InvalidArgumentError("must not be empty");
  return std::string(word);
}

absl::StatusOr<int64_t> ParseInteger(absl::string_view word, int64_t least, int64_t most) {
  int64_t number = 0;
  const bool parsed = absl::StartsWithIgnoreCase(word, "0x") ? absl::SimpleHexAtoi(word, &number)
                                                             : absl::SimpleAtoi(word, &number);
  if (parsed && number >= least && number <= most) return number;
  return absl::InvalidArgumentError(
      absl::StrCat("takes a whole number from ", least, " to ", most));
}

absl::StatusOr<google::protobuf::Duration> ParseSeconds(absl::string_view word) {
  double seconds = 0;
  if (absl::SimpleAtod(word, &seconds) && seconds >= 0 && seconds <= kMostSeconds) {
    return ToProto(std::chrono::round<Duration>(std::chrono::duration<double>(seconds)));
  }
  return absl::InvalidArgumentError("takes a number of seconds, such as 10 or 0.5");
}

absl::StatusOr<v1::Point> ParsePoint(absl::string_view word) {
  ASSIGN_OR_RETURN(const auto numbers, ParseNumbers(word, 2, "a point as X,Y, such as 120,48"));
  v1::Point point;
  point.set_x(numbers[0]);
  point.set_y(numbers[1]);
  return point;
}

absl::StatusOr<v1::Rect> ParseRect(absl::string_view word) {
  ASSIGN_OR_RETURN(const auto numbers, ParseNumbers(word, 4, "a region as X,Y,WIDTH,HEIGHT"));
  v1::Rect rect;
  rect.set_x(numbers[0]);
  rect.set_y(numbers[1]);
  rect.set_width(numbers[2]);
  rect.set_height(numbers[3]);
  return rect;
}

std::string EnumWord(const google::protobuf::EnumDescriptor& type, int number) {
  const auto* value = type.FindValueByNumber(number);
  // A newer server may know more values.
  if (value == nullptr) return absl::StrCat(number);
  const absl::string_view prefix = absl::StripSuffix(type.value(0)->name(), "UNSPECIFIED");
  return absl::AsciiStrToLower(absl::StripPrefix(value->name(), prefix));
}

absl::StatusOr<int> ParseEnumWord(const google::protobuf::EnumDescriptor& type,
                                  absl::string_view word) {
  std::vector<std::string> words;
  for (int i = 1; i < type.value_count(); ++i) {
    words.push_back(EnumWord(type, type.value(i)->number()));
    if (absl::EqualsIgnoreCase(word, words.back())) return type.value(i)->number();
  }
  return absl::InvalidArgumentError("takes one of: " + absl::StrJoin(words, ", "));
}

}  // namespace backseat::cli

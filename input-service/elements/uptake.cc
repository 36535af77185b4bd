#include "input-service/elements/uptake.h"

#include <cmath>
#include <optional>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "common/base/utf8.h"
#include "input-service/elements/technique.h"

namespace backseat {
namespace {

// Without the letter case, spaces and punctuation that apps change to their taste.
std::string Essence(absl::string_view text) {
  std::string essence = FoldCase(text);
  std::erase_if(essence, [](char c) { return absl::ascii_isspace(c) || absl::ascii_ispunct(c); });
  return essence;
}

// Whatever its grouping, and its currency's sign.
std::optional<double> NumberIn(absl::string_view text) {
  std::string bare(text);
  std::erase_if(bare, [](char c) { return !absl::ascii_isalnum(c) && c != '.' && c != '-'; });
  double number = 0;
  return absl::SimpleAtod(bare, &number) ? std::optional(number) : std::nullopt;
}

}  // namespace

Uptake JudgeText(absl::string_view before, absl::string_view wanted, absl::string_view now) {
  if (now == wanted) return Uptake::kExact;
  const std::string given = Essence(wanted);
  const std::string shown = Essence(now);
  const std::optional<double> given_number = NumberIn(wanted);
  const std::optional<double> shown_number = NumberIn(now);
  const bool are_numbers = given_number && shown_number;
  const bool is_alike = are_numbers ? *given_number == *shown_number : given == shown;
  if (now == before) {
    // Punctuation alone may be all that was to change, and then nothing has.
    const bool lacks_some = !are_numbers && now.size() < absl::StripAsciiWhitespace(wanted).size();
    return is_alike && !given.empty() && !lacks_some ? Uptake::kOther : Uptake::kMissing;
  }
  if (is_alike) return Uptake::kOther;
  const bool is_rounded = are_numbers && std::abs(*given_number - *shown_number) < 1;
  return absl::StartsWith(given, shown) && given != shown && !is_rounded ? Uptake::kMissing
                                                                         : Uptake::kOther;
}

Uptake JudgeNumber(double before, double wanted, double now) {
  if (SameNumber(now, wanted)) return Uptake::kExact;
  return SameNumber(now, before) ? Uptake::kMissing : Uptake::kOther;
}

}  // namespace backseat

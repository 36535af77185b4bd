#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "backseat/v1/geometry.pb.h"
#include "clients/cli/command.h"
#include "common/base/status_macros.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/duration.pb.h"

// Turns words of the command line into values. An error reads on after an option's name.
namespace backseat::cli {

// Any UTF-8, as protobuf's strings must be.
absl::StatusOr<std::string> ParseText(absl::string_view word);
// Not empty: an unset shell variable must not widen a selector or name the working directory.
absl::StatusOr<std::string> ParseName(absl::string_view word);
absl::StatusOr<std::string> ParsePath(absl::string_view word);
// Decimal, or hexadecimal after "0x".
absl::StatusOr<int64_t> ParseInteger(absl::string_view word, int64_t least, int64_t most);
absl::StatusOr<google::protobuf::Duration> ParseSeconds(absl::string_view word);
// "X,Y" and "X,Y,WIDTH,HEIGHT".
absl::StatusOr<v1::Point> ParsePoint(absl::string_view word);
absl::StatusOr<v1::Rect> ParseRect(absl::string_view word);

template <typename T, int64_t kLeast = 0, int64_t kMost = std::numeric_limits<T>::max()>
absl::StatusOr<T> ParseWhole(absl::string_view word) {
  ASSIGN_OR_RETURN(const int64_t number, ParseInteger(word, kLeast, kMost));
  return static_cast<T>(number);
}

// An enum value's name without its type's prefix, in lower case: "lease_consumed".
std::string EnumWord(const google::protobuf::EnumDescriptor& type, int number);
absl::StatusOr<int> ParseEnumWord(const google::protobuf::EnumDescriptor& type,
                                  absl::string_view word);

template <typename Enum>
std::string Word(Enum value) {
  return EnumWord(*google::protobuf::GetEnumDescriptor<Enum>(), value);
}

template <typename Enum>
absl::StatusOr<Enum> ParseEnum(absl::string_view word) {
  ASSIGN_OR_RETURN(const int number,
                   ParseEnumWord(*google::protobuf::GetEnumDescriptor<Enum>(), word));
  return static_cast<Enum>(number);
}

// Parses a word and hands the value to `use`.
template <typename T, typename Use>
Setter Then(absl::StatusOr<T> (*parse)(absl::string_view), Use use) {
  return [parse, use = std::move(use)](absl::string_view word) {
    absl::StatusOr<T> value = parse(word);
    if (value.ok()) use(*value);
    return value.status();
  };
}

template <typename T, typename Target>
Setter Into(absl::StatusOr<T> (*parse)(absl::string_view), Target* target) {
  return Then(parse, [target](const T& value) { *target = value; });
}

}  // namespace backseat::cli

#include "coordinator/ops/field_checks.h"

#include "absl/strings/str_cat.h"
#include "coordinator/ops/limits.h"

namespace backseat {

absl::Status Invalid(absl::string_view field, absl::string_view problem) {
  return absl::InvalidArgumentError(absl::StrCat(field, " ", problem));
}

absl::Status CheckLength(absl::string_view field, const std::string& text, size_t max_bytes) {
  if (text.size() <= max_bytes) return absl::OkStatus();
  return Invalid(field, absl::StrCat("has ", text.size(), " bytes; the limit is ", max_bytes));
}

absl::Status CheckName(absl::string_view field, const std::string& name, size_t max_bytes) {
  return name.empty() ? Invalid(field, "is empty; give one") : CheckLength(field, name, max_bytes);
}

absl::Status CheckCoordinate(absl::string_view field, double value) {
  if (value >= 0 && value <= limits::kCoordinate) return absl::OkStatus();
  return Invalid(field, absl::StrCat("is ", value, "; give image pixels, from 0 to 1,000,000"));
}

absl::Status CheckDuration(absl::string_view field, const google::protobuf::Duration& duration,
                           Duration longest) {
  constexpr int kNanosPerSecond = 1'000'000'000;
  if (duration.seconds() >= 0 && duration.nanos() >= 0 && duration.nanos() < kNanosPerSecond &&
      FromProto(duration) <= longest) {
    return absl::OkStatus();
  }
  return Invalid(
      field, absl::StrCat("is out of range; give from 0 to ",
                          std::chrono::floor<std::chrono::seconds>(longest).count(), " seconds"));
}

absl::Status CheckEnum(absl::string_view field, int value, bool (*known)(int)) {
  if (known(value)) return absl::OkStatus();
  return Invalid(field, absl::StrCat("is ", value,
                                     ", which this server does not know; use one of "
                                     "the values that its reflection lists"));
}

}  // namespace backseat

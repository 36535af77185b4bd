#pragma once

#include <cstddef>
#include <string>

#include "absl/status/status.h"
#include "backseat/v1/geometry.pb.h"
#include "common/base/clock.h"

// Each returns INVALID_ARGUMENT with a message that starts with `field`.
namespace backseat {

absl::Status Invalid(absl::string_view field, absl::string_view problem);

absl::Status CheckLength(absl::string_view field, const std::string& text, size_t max_bytes);
// Also not empty.
absl::Status CheckName(absl::string_view field, const std::string& name, size_t max_bytes);
absl::Status CheckCoordinate(absl::string_view field, double value);
absl::Status CheckDuration(absl::string_view field, const google::protobuf::Duration& duration,
                           Duration longest);
// `known` is the enum's generated IsValid.
absl::Status CheckEnum(absl::string_view field, int value, bool (*known)(int));

}  // namespace backseat

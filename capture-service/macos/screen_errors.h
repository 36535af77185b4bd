#pragma once

#include <cstdint>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace backseat::capture {

// FAILED_PRECONDITION, with the reason PERMISSION_MISSING.
absl::Status ScreenRecordingMissing();
// ScreenCaptureKit does not offer the window or the display.
absl::Status SourceGone();
absl::Status NoAnswerInTime();

// For an NSError of ScreenCaptureKit's calls.
absl::Status StatusOfScreenError(absl::string_view domain, int64_t code);

}  // namespace backseat::capture

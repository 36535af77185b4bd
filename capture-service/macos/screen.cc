#include "capture-service/macos/screen.h"

#include "absl/strings/str_cat.h"
#include "common/base/error_reason.h"
#include "common/macos/bundles.h"

namespace backseat::capture {
namespace {

constexpr absl::string_view kStreamErrorDomain = "com.apple.ScreenCaptureKit.SCStreamErrorDomain";
// SCStreamErrorCode.
constexpr int64_t kUserDeclined = -3801;
constexpr int64_t kNoCaptureSource = -3815;
constexpr int64_t kUserStopped = -3817;
constexpr int64_t kSystemStoppedStream = -3821;

absl::Status NotPermitted(absl::string_view message) {
  return WithReason(absl::FailedPreconditionError(message), "PERMISSION_MISSING");
}

}  // namespace

absl::Status ScreenRecordingMissing() {
  return NotPermitted(
      absl::StrCat("Backseat may not see the screen; ", macos::kScreenRecordingCure));
}

absl::Status SourceGone() {
  return absl::NotFoundError("the window or display is gone; list them again");
}

absl::Status NoAnswerInTime() {
  return absl::UnavailableError(
      "macOS did not answer a request for pixels in time; if it shows a question about recording "
      "the screen, answer that, then try again");
}

absl::Status StatusOfScreenError(absl::string_view domain, int64_t code) {
  if (domain == kStreamErrorDomain) {
    switch (code) {
      case kUserDeclined:
        return ScreenRecordingMissing();
      case kNoCaptureSource:
        return SourceGone();
      case kUserStopped:
        return NotPermitted(
            "the person at this Mac chose Stop Sharing for this window or display; ask them "
            "before you try again, in a minute or later");
      case kSystemStoppedStream:
        return absl::UnavailableError(
            "macOS stopped the capture, as it does when the disk is nearly full; try again");
      default:
        break;
    }
  }
  return absl::UnavailableError(
      absl::StrCat("macOS gave no pixels (", domain, " ", code,
                   "); unlock the screen if it is locked, and try again"));
}

}  // namespace backseat::capture

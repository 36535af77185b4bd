#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "capture-service/backend.h"
#include "capture-service/image/frame.h"
#include "common/macos/listed_window.h"

// This folder is the macOS back end but for its calls to the system, which are behind Screen. It is
// built and tested on every platform.
namespace backseat::capture {

// What to take pictures of.
struct Subject {
  SurfaceId surface;
  // The surface is scaled to fill this.
  PixelRect size;
  // Windows to leave out of a display, in ascending order.
  std::vector<uint32_t> excluded;

  bool operator==(const Subject&) const = default;
};

// SCFrameStatus.
enum class FrameStatus : uint8_t {
  kComplete = 0,
  kIdle = 1,
  kBlank = 2,
  kSuspended = 3,
  kStarted = 4,
  kStopped = 5,
};

// A rectangle as a stream states it.
using SampleRect = RectIn<struct SampleSpace>;

// One sample buffer of a stream.
struct StreamSample {
  FrameStatus status = FrameStatus::kComplete;
  // Premultiplied, and not to be written to. The stream has few buffers, and stalls while all are
  // held.
  Pixels buffer;
  // The part of the buffer that shows the surface, in points.
  SampleRect content;
  double pixels_per_point = 1;
  // What differs from the sample before, in pixels. Absent if the stream does not say.
  std::optional<std::vector<SampleRect>> dirty;
};

// One picture, like a stream's buffer.
struct Shot {
  Pixels pixels;
  // What was scaled to fit into it, in points.
  SampleRect source;
};

// Called on the system's threads.
class StreamObserver {
 public:
  virtual ~StreamObserver() = default;
  virtual void OnSample(const StreamSample& sample) = 0;
  virtual void OnStopped(const absl::Status& why) = 0;
};

// Runs until it is destroyed. Its observer hears nothing after that.
class Stream {
 public:
  virtual ~Stream() = default;
  virtual absl::Status Resize(const PixelRect& size) = 0;
};

// The window list and ScreenCaptureKit. Thread-safe, and no call waits without a limit. Errors are
// those below.
class Screen {
 public:
  virtual ~Screen() = default;

  virtual bool MayRecord() = 0;
  virtual bool IsLocked() = 0;
  // Front to back.
  virtual std::vector<window_list::ListedWindow> ShownWindows() = 0;
  virtual std::vector<window_list::ListedWindow> AllWindows() = 0;
  virtual std::vector<v1::Display> Displays() = 0;

  virtual absl::StatusOr<Shot> Shoot(const Subject& subject) = 0;
  virtual absl::StatusOr<std::unique_ptr<Stream>> OpenStream(const Subject& subject,
                                                             StreamObserver& observer) = 0;
};

// FAILED_PRECONDITION, with the reason PERMISSION_MISSING.
absl::Status ScreenRecordingMissing();
// ScreenCaptureKit does not offer the window or the display.
absl::Status SourceGone();
absl::Status NoAnswerInTime();

// For an NSError of ScreenCaptureKit's calls.
absl::Status StatusOfScreenError(absl::string_view domain, int64_t code);

// Asks for Screen Recording if it is missing, which also lists the service in System Settings. The
// main thread must be in RunBesideMainLoop.
std::unique_ptr<Screen> OpenCaptureKitScreen();

// The same, for deploy/macos/permissions.py: whether pictures can be taken. With `ask` it has macOS
// list the service, and put its questions.
bool MayCapture(bool ask);

// Its focus tells apps apart, but not the windows of one.
Presence SensePresenceOnMac();

}  // namespace backseat::capture

#pragma once

#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>

#include "capture-service/backend.h"
#include "capture-service/macos/screen.h"
#include "common/base/clock.h"

namespace backseat::capture {

// The pictures of one surface. They come from a stream, which costs nothing to ask and reports
// changes, and from single shots while the stream has none: when it is slow to start, paused,
// stopped, or behind a resize. Thread-safe.
class SurfaceStream final : private StreamObserver {
 public:
  // After a stream has failed, a new one is tried no sooner.
  static constexpr Duration kRetryDelay = std::chrono::seconds(1);
  // After the person has stopped a stream, no picture is taken for this long.
  static constexpr Duration kRefusalTime = std::chrono::minutes(1);

  // A new or resized stream gets `patience` to deliver.
  SurfaceStream(const Clock& clock, Screen& screen, ChangeListener& listener, SurfaceId surface,
                Duration patience)
      : clock_(clock),
        screen_(screen),
        listener_(listener),
        surface_(surface),
        patience_(patience) {}

  // Of the subject's size. Copy it soon: it may be one of the stream's buffers.
  absl::StatusOr<Pixels> Picture(const Subject& subject);
  // The same, but only what the stream has already delivered.
  std::optional<Pixels> Latest() const;

  // If the stream cannot tell of changes, reports that all may have changed.
  void ReportIfBlind() const;
  bool refusing() const;

 private:
  void OnSample(const StreamSample& sample) override;
  void OnStopped(const absl::Status& why) override;

  // Has the stream follow `subject`. Fails only where no shot may be taken either.
  absl::Status Follow(const Subject& subject);
  void Expect(const PixelRect& size);
  void DropPicture();

  const Clock& clock_;
  Screen& screen_;
  ChangeListener& listener_;
  const SurfaceId surface_;
  const Duration patience_;

  // Never held during a call to the Screen or the Stream.
  mutable std::mutex mutex_;
  std::condition_variable delivered_;
  PixelRect size_;
  std::optional<Pixels> latest_;
  // Why the stream ended or did not start, and until when that stands.
  absl::Status stop_;
  Instant stopped_until_;

  // Held for all of Picture.
  std::mutex control_;
  Subject subject_;
  // Last, so that it ends first.
  std::unique_ptr<Stream> stream_;
};

}  // namespace backseat::capture

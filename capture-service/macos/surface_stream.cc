#include "capture-service/macos/surface_stream.h"

#include <cmath>

#include "common/base/status_macros.h"

namespace backseat::capture {
namespace {

// A stream keeps the size of its buffers when its window is resized, and shrinks or pads to fit.
bool FillsBuffer(const StreamSample& sample) {
  const auto near = [&](double points, int pixels) {
    return std::abs((points * sample.pixels_per_point) - pixels) < 1;
  };
  return near(sample.content.x, 0) && near(sample.content.y, 0) &&
         near(sample.content.width, sample.buffer.width()) &&
         near(sample.content.height, sample.buffer.height());
}

// A shot always has the size that was asked for, whatever the shape of its source.
bool IsPadded(const Shot& shot) {
  const double across = shot.pixels.width() / shot.source.width;
  const double down = shot.pixels.height() / shot.source.height;
  // Both sides were rounded to whole pixels.
  return !(std::abs(across - down) <= (1 / shot.source.width) + (1 / shot.source.height));
}

PixelRect DirtyArea(const StreamSample& sample) {
  const PixelRect whole = sample.buffer.rect();
  if (!sample.dirty) return whole;
  PixelRect area;
  for (const SampleRect& rect : *sample.dirty) {
    if (rect.empty()) continue;
    if (!std::isfinite(rect.right() + rect.bottom())) return whole;
    area = area.Union(PixelsUnder({rect.x, rect.y, rect.width, rect.height}, {}, 1));
  }
  return area.Intersection(whole);
}

}  // namespace

absl::StatusOr<Pixels> SurfaceStream::Picture(const Subject& subject) {
  const std::scoped_lock control(control_);
  RETURN_IF_ERROR(Follow(subject));
  if (std::optional<Pixels> latest = Latest()) return *std::move(latest);
  ASSIGN_OR_RETURN(Shot shot, screen_.Shoot(subject));
  if (shot.pixels.rect() != subject.size || IsPadded(shot)) {
    return absl::AbortedError("the target changed its size while it was read; try again");
  }
  return std::move(shot.pixels);
}

absl::Status SurfaceStream::Follow(const Subject& subject) {
  std::unique_lock lock(mutex_);
  const absl::Status stop = stop_;
  const bool too_soon = clock_.Now() < stopped_until_;
  if (!stop.ok()) size_ = subject.size;
  lock.unlock();

  // A picture from before a window was excluded must not be given out.
  if (!stop.ok() || subject.excluded != subject_.excluded) stream_.reset();
  if (too_soon) return absl::IsFailedPrecondition(stop) ? stop : absl::OkStatus();
  if (stream_ && subject == subject_) return absl::OkStatus();

  subject_ = subject;
  Expect(subject.size);
  if (stream_ && !stream_->Resize(subject.size).ok()) {
    stream_.reset();
    Expect(subject.size);
  }
  if (!stream_) {
    absl::StatusOr<std::unique_ptr<Stream>> opened = screen_.OpenStream(subject, *this);
    // The person may be about to grant it, so this refusal does not stand.
    if (absl::IsFailedPrecondition(opened.status())) return opened.status();
    if (!opened.ok()) {
      OnStopped(opened.status());
      return absl::OkStatus();
    }
    stream_ = *std::move(opened);
  }
  lock.lock();
  delivered_.wait_for(lock, patience_, [&] { return latest_ || !stop_.ok(); });
  return absl::IsFailedPrecondition(stop_) ? stop_ : absl::OkStatus();
}

void SurfaceStream::Expect(const PixelRect& size) {
  const std::scoped_lock lock(mutex_);
  size_ = size;
  latest_.reset();
  // A stream that stopped a moment ago, and has yet to be replaced, stays stopped.
  if (!stream_) stop_ = absl::OkStatus();
}

std::optional<Pixels> SurfaceStream::Latest() const {
  const std::scoped_lock lock(mutex_);
  return latest_;
}

void SurfaceStream::ReportIfBlind() const {
  const std::scoped_lock lock(mutex_);
  if (!latest_ && !size_.empty()) listener_.OnPainted(surface_, size_, size_);
}

bool SurfaceStream::refusing() const {
  const std::scoped_lock lock(mutex_);
  return absl::IsFailedPrecondition(stop_) && clock_.Now() < stopped_until_;
}

void SurfaceStream::OnSample(const StreamSample& sample) {
  const std::scoped_lock lock(mutex_);
  if (sample.status == FrameStatus::kIdle || !stop_.ok()) return;
  const bool has_pixels =
      sample.status == FrameStatus::kComplete || sample.status == FrameStatus::kStarted;
  if (!has_pixels || sample.buffer.rect() != size_ || !FillsBuffer(sample)) {
    DropPicture();
    return;
  }
  // Dirty rectangles are measured from a sample that was kept, or else from nothing.
  const PixelRect area = latest_ ? DirtyArea(sample) : size_;
  latest_ = sample.buffer;
  delivered_.notify_all();
  if (!area.empty()) listener_.OnPainted(surface_, size_, area);
}

void SurfaceStream::OnStopped(const absl::Status& why) {
  const std::scoped_lock lock(mutex_);
  stop_ = why;
  stopped_until_ = clock_.Now() + (absl::IsFailedPrecondition(why) ? kRefusalTime : kRetryDelay);
  DropPicture();
  delivered_.notify_all();
}

void SurfaceStream::DropPicture() {
  if (!latest_) return;
  latest_.reset();
  listener_.OnLayoutChanged();
}

}  // namespace backseat::capture

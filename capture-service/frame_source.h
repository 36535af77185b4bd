#pragma once

#include <optional>

#include "absl/status/statusor.h"
#include "capture-service/frame.h"

namespace backseat::capture {

// Hears of changes on the platform's thread, so it must not block or call the FrameSource. A
// report may cover more than what changed, or a repaint with the same pixels.
class ChangeListener {
 public:
  virtual ~ChangeListener() = default;

  // `whole` is the surface's present size, and `area` the part of it that was drawn.
  virtual void OnPainted(SurfaceId surface, const PixelRect& whole, const PixelRect& area) = 0;
  // The surface was closed or put away.
  virtual void OnGone(SurfaceId surface) = 0;
  // Some window or display appeared, went, moved or changed its size.
  virtual void OnLayoutChanged() = 0;
};

// The platform's pixels. Thread-safe. A platform reports changes to the ChangeListener that it was
// made with: for every surface if that is cheap, and otherwise from a surface's first Read on.
class FrameSource {
 public:
  enum class When : uint8_t {
    kNow,
    // A window that has only just appeared or changed its size gets a moment to draw itself.
    kOnceDrawn,
  };

  virtual ~FrameSource() = default;

  // A window's layers never hold another app's pixels, whatever covers it. NOT_FOUND: the target
  // is gone, off screen or another process's. ABORTED: its bounds changed during the call.
  virtual absl::StatusOr<Frame> Read(const ipc::v1::Target& target, When when) = 0;

  // Returns once all earlier drawing has been reported, with a number that changes whenever
  // anything but pixels does. Nothing if the platform cannot vouch for that.
  virtual std::optional<uint64_t> CatchUp() { return std::nullopt; }

  // A part of one surface, which may hold other apps' pixels unless its Layer says otherwise.
  virtual absl::StatusOr<Pixels> Sample(SurfaceId surface, const PixelRect& area) = 0;
};

}  // namespace backseat::capture

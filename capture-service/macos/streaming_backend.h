#pragma once

#include <chrono>
#include <utility>
#include <vector>

#include "capture-service/backend.h"
#include "capture-service/macos/screen.h"
#include "capture-service/macos/stream_pool.h"

namespace backseat::capture {

// The capture seam over a Screen. A window and each of its sheets, popovers and menus are read
// apart, as the layers of one frame, all at the scale of the display that holds most of the window.
class StreamingBackend final : public WindowSource, public FrameSource {
 public:
  // A new stream gets `patience` to deliver before a single shot is taken instead.
  StreamingBackend(const Clock& clock, Screen& screen, ChangeListener& listener, Duration patience)
      : clock_(clock),
        screen_(screen),
        listener_(listener),
        pool_(clock, screen, listener, patience) {}

  absl::StatusOr<ipc::v1::DesktopFacts> ReadFacts() override;
  absl::StatusOr<Frame> Read(const ipc::v1::Target& target, When when) override;
  absl::StatusOr<Pixels> Sample(SurfaceId surface, const PixelRect& area) override;

  // Nothing tells a process without Accessibility that a window has opened or moved, so one thread
  // must keep calling this. It returns how long to rest before the next call.
  Duration Poll();

 private:
  using Layout = std::vector<std::pair<SurfaceId, DesktopRect>>;

  absl::StatusOr<Frame> ReadWindow(const v1::Window& wanted);
  absl::StatusOr<Frame> ReadDisplay(uint32_t id);
  absl::StatusOr<Layer> ReadAttachment(const window_list::ListedWindow& window, double scale);

  const Clock& clock_;
  Screen& screen_;
  ChangeListener& listener_;
  StreamPool pool_;
  // These are Poll's alone.
  Layout layout_;
  Instant polled_at_;
};

}  // namespace backseat::capture

#pragma once

#include "capture-service/backend.h"

namespace backseat::capture {

// Keeps denied apps out of a display's picture. For a target with an app filter no pixel of the
// screen is used: the picture is put together from the allowed windows' own pixels, on the
// backdrop. So no title bar, task list, translucent window or race can show a denied app.
class MaskedFrames final : public FrameSource {
 public:
  MaskedFrames(WindowSource& windows, FrameSource& frames) : windows_(windows), frames_(frames) {}

  absl::StatusOr<Frame> Read(const ipc::v1::Target& target, When when) override;
  std::optional<uint64_t> CatchUp() override { return frames_.CatchUp(); }
  absl::StatusOr<Pixels> Sample(SurfaceId surface, const PixelRect& area) override {
    return frames_.Sample(surface, area);
  }

 private:
  WindowSource& windows_;
  FrameSource& frames_;
};

}  // namespace backseat::capture

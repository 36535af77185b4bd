#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "capture-service/backend.h"
#include "common/base/clock.h"

namespace backseat::capture {

// Gives a display unmasked whenever the target's filter allows the whole screen, which is judged
// anew before and after each read.
class WholeScreenFrames final : public FrameSource {
 public:
  // `frames` masks a target that has a filter.
  WholeScreenFrames(WindowSource& windows, FrameSource& frames)
      : windows_(windows), frames_(frames) {}

  absl::StatusOr<Frame> Read(const ipc::v1::Target& target, When when) override;
  std::optional<uint64_t> CatchUp() override { return frames_.CatchUp(); }
  absl::StatusOr<Pixels> Sample(SurfaceId surface, const PixelRect& area) override {
    return frames_.Sample(surface, area);
  }

 private:
  // From when on the screen is fit to be seen. Absent while a denied app shows.
  absl::StatusOr<std::optional<Instant>> ClearFrom(const ipc::v1::AppFilter& apps);

  WindowSource& windows_;
  FrameSource& frames_;
  std::mutex mutex_;
  // The last answer for each filter that has ever hidden something.
  std::map<std::string, std::optional<Instant>> clear_from_;
};

}  // namespace backseat::capture

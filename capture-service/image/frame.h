#pragma once

#include <compare>
#include <cstdint>
#include <vector>

#include "backseat/ipc/v1/target.pb.h"
#include "capture-service/image/pixels.h"
#include "common/model/geometry.h"

namespace backseat::capture {

// Names something that has pixels of its own: a window, a popup or a display.
struct SurfaceId {
  enum class Kind : uint8_t { kWindow, kDisplay };

  Kind kind = Kind::kWindow;
  uint64_t number = 0;

  auto operator<=>(const SurfaceId&) const = default;
};

struct Layer {
  SurfaceId surface;
  DesktopRect bounds;
  Pixels pixels;
  // The pixels' alpha counts, and is premultiplied. Only for popups.
  bool translucent = false;
  // All its pixels are what FrameSource::Sample gives, so a part can be read again on its own.
  bool as_sampled = false;
  // A popup that takes no input.
  bool tooltip = false;
};

// A target's pixels at one moment, at their native size.
struct Frame {
  // As it is now.
  ipc::v1::Target target;
  uint32_t display_id = 0;
  // Pixels for each desktop unit, in every layer.
  double scale = 1;
  // The target itself, then its popups from back to front.
  std::vector<Layer> layers;
  // Further surfaces that were drawn into the layers. Their changes are changes of the frame.
  std::vector<SurfaceId> merged;
  // The shown windows of the target's app, in ascending order.
  std::vector<uint64_t> app_windows;
};

// The pixels that `area` touches, in a picture that lies at `bounds`. Not clipped.
PixelRect PixelsUnder(const DesktopRect& area, const DesktopRect& bounds, double scale);

}  // namespace backseat::capture

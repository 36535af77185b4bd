#pragma once

#include <cstdint>

#include "common/overlay/ghost_cursor.h"

namespace backseat {

// The ghost's colour, as 0xRRGGBB.
inline constexpr uint32_t kGhostColor = 0x6d5dfc;

// Rows of 0xAARRGGBB, premultiplied. The colours come out right where the alpha means nothing too.
struct GhostCanvas {
  uint32_t* pixels = nullptr;
  int width = 0;
  int height = 0;
  // In pixels.
  int stride = 0;
};

// Places the ghost's space on a canvas.
struct GhostView {
  // For a canvas that shows `frame`. `window` is Window.bounds now, or empty for a display.
  static GhostView Of(const v1::CaptureFrame& frame, const v1::Rect& window);

  // The pixel of the ghost's origin.
  ImagePoint origin;
  // Pixels for each desktop unit.
  double scale = 1;
  // The arrow's height in pixels, which the picture's scale does not change.
  double size = 26;
};

// Draws over what the canvas holds, and leaves out what falls outside it.
void PaintGhost(const GhostPose& pose, const GhostView& view, const GhostCanvas& canvas);

}  // namespace backseat

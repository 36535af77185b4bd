#pragma once

#include <cstdint>

#include "capture-service/image/pixels.h"

namespace backseat::capture {

// The size of a scaled picture. One factor holds for both axes: the longer edge fixes it, and the
// shorter edge loses its last fraction of a pixel rather than being stretched.
struct Scaling {
  int width = 0;
  int height = 0;
  double factor = 1;

  int LongEdge() const { return std::max(width, height); }
};

// The largest scaling of `source` within both limits; never an enlargement. 0 is no limit.
Scaling FitWithin(const PixelRect& source, uint32_t max_edge, uint32_t max_pixels);

// At a factor of 1 this is `source` itself.
Pixels Scale(const Pixels& source, const Scaling& scaling);

}  // namespace backseat::capture

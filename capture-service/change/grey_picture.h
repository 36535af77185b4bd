#pragma once

#include <cstdint>
#include <vector>

#include "capture-service/image/pixels.h"

namespace backseat::capture {

// The brightness of each pixel of a picture.
class GreyPicture {
 public:
  explicit GreyPicture(const Pixels& pixels);

  const PixelRect& rect() const { return rect_; }
  int At(int x, int y) const { return levels_[(static_cast<size_t>(y) * rect_.width) + x]; }

  // The smallest rectangle around all that differs within `area`. `other` has the same size.
  PixelRect DifferenceIn(const PixelRect& area, const GreyPicture& other) const;

 private:
  PixelRect rect_;
  std::vector<uint8_t> levels_;
};

}  // namespace backseat::capture

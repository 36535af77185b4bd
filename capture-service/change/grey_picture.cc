#include "capture-service/change/grey_picture.h"

#include <libyuv/convert_from_argb.h>

namespace backseat::capture {

GreyPicture::GreyPicture(const Pixels& pixels)
    : rect_(pixels.rect()), levels_(static_cast<size_t>(rect_.width) * rect_.height) {
  libyuv::ARGBToJ400(pixels.bytes(), pixels.stride_bytes(), levels_.data(), rect_.width,
                     rect_.width, rect_.height);
}

PixelRect GreyPicture::DifferenceIn(const PixelRect& area, const GreyPicture& other) const {
  const PixelRect inside = area.Intersection(rect_);
  PixelRect around;
  for (int y = inside.y; y < inside.bottom(); ++y) {
    int left = inside.x;
    int right = inside.right();
    while (left < right && At(left, y) == other.At(left, y)) ++left;
    while (left < right && At(right - 1, y) == other.At(right - 1, y)) --right;
    around = around.Union({left, y, right - left, 1});
  }
  return around.empty() ? PixelRect{} : around;
}

}  // namespace backseat::capture

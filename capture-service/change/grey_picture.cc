#include "capture-service/change/grey_picture.h"

#include <libyuv/convert_from_argb.h>

namespace backseat::capture {

GreyPicture::GreyPicture(const Pixels& pixels)
    : rect_(pixels.rect()),
      levels_(static_cast<size_t>(rect_.width) * rect_.height),
      blues_(static_cast<size_t>(HuesAcross()) * ((rect_.height + 1) / 2)),
      reds_(blues_.size()) {
  libyuv::ARGBToJ420(pixels.bytes(), pixels.stride_bytes(), levels_.data(), rect_.width,
                     blues_.data(), HuesAcross(), reds_.data(), HuesAcross(), rect_.width,
                     rect_.height);
}

PixelRect GreyPicture::DifferenceIn(const PixelRect& area, const GreyPicture& other,
                                    int faintest) const {
  const PixelRect inside = area.Intersection(rect_);
  PixelRect around;
  for (int y = inside.y; y < inside.bottom(); ++y) {
    const auto same = [&](int x) {
      return std::abs(At(x, y) - other.At(x, y)) < faintest &&
             (faintest == 1 || !HueDiffers(x, y, other));
    };
    int left = inside.x;
    int right = inside.right();
    while (left < right && same(left)) ++left;
    while (left < right && same(right - 1)) --right;
    around = around.Union({left, y, right - left, 1});
  }
  return around.empty() ? PixelRect{} : around;
}

}  // namespace backseat::capture

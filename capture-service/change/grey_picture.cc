#include "capture-service/change/grey_picture.h"

#include <libyuv/convert_from_argb.h>

namespace backseat::capture {

GreyPicture::GreyPicture(const Pixels& pixels) : rect_(pixels.rect()) {
  for (int top = 0; top < rect_.height; top += kBand) bands_.push_back(Convert(pixels, top));
}

GreyPicture::GreyPicture(const Pixels& pixels, const GreyPicture& earlier,
                         const std::vector<PixelRect>& changes)
    : rect_(pixels.rect()), bands_(earlier.bands_) {
  for (const PixelRect& change : changes) {
    for (int band = change.y / kBand; band * kBand < change.bottom(); ++band) {
      if (bands_[band] == earlier.bands_[band]) bands_[band] = Convert(pixels, band * kBand);
    }
  }
}

std::shared_ptr<const GreyPicture::Band> GreyPicture::Convert(const Pixels& pixels, int top) const {
  const Pixels rows = pixels.Crop({0, top, rect_.width, kBand});
  auto band = std::make_shared<Band>(BandBytes());
  libyuv::ARGBToJ420(rows.bytes(), rows.stride_bytes(), band->data(), rect_.width,
                     band->data() + BluesAt(), HuesAcross(), band->data() + RedsAt(), HuesAcross(),
                     rows.width(), rows.height());
  return band;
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

#pragma once

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <vector>

#include "capture-service/image/pixels.h"

namespace backseat::capture {

// The brightness of each pixel of a picture, and the hue of each two by two.
class GreyPicture {
 public:
  // How far from grey, towards blue and towards red: each from -128 to 127.
  struct Hue {
    int blue = 0;
    int red = 0;
  };

  // The least distance between two hues that a person would give different names.
  static constexpr int kClearHue = 40;

  explicit GreyPicture(const Pixels& pixels);
  // Shares its memory with `earlier`, which has the same size, but for the rows of `changes`.
  GreyPicture(const Pixels& pixels, const GreyPicture& earlier,
              const std::vector<PixelRect>& changes);

  const PixelRect& rect() const { return rect_; }
  int At(int x, int y) const { return (*bands_[y / kBand])[((y % kBand) * rect_.width) + x]; }
  Hue HueAt(int x, int y) const {
    const Band& band = *bands_[y / kBand];
    const int at = (y % kBand / 2 * HuesAcross()) + (x / 2);
    return {band[BluesAt() + at] - 128, band[RedsAt() + at] - 128};
  }
  bool HueDiffers(int x, int y, const GreyPicture& other) const {
    const Hue one = HueAt(x, y);
    const Hue two = other.HueAt(x, y);
    return std::abs(one.blue - two.blue) + std::abs(one.red - two.red) >= kClearHue;
  }
  // As if it shared nothing.
  size_t bytes() const { return bands_.size() * BandBytes(); }

  // The smallest rectangle around all that differs within `area`, by at least `faintest` levels of
  // brightness or, for a `faintest` over 1, by a clearly different hue. `other` has the same size.
  PixelRect DifferenceIn(const PixelRect& area, const GreyPicture& other, int faintest = 1) const;

 private:
  // So many rows: their levels, then their blues, then their reds.
  static constexpr int kBand = 32;
  using Band = std::vector<uint8_t>;

  int HuesAcross() const { return (rect_.width + 1) / 2; }
  int BluesAt() const { return kBand * rect_.width; }
  int RedsAt() const { return BluesAt() + (kBand / 2 * HuesAcross()); }
  int BandBytes() const { return BluesAt() + (kBand * HuesAcross()); }
  std::shared_ptr<const Band> Convert(const Pixels& pixels, int top) const;

  PixelRect rect_;
  std::vector<std::shared_ptr<const Band>> bands_;
};

}  // namespace backseat::capture

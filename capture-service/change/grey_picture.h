#pragma once

#include <cstdint>
#include <cstdlib>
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

  const PixelRect& rect() const { return rect_; }
  int At(int x, int y) const { return levels_[(static_cast<size_t>(y) * rect_.width) + x]; }
  Hue HueAt(int x, int y) const {
    const size_t at = (static_cast<size_t>(y / 2) * HuesAcross()) + (x / 2);
    return {blues_[at] - 128, reds_[at] - 128};
  }
  bool HueDiffers(int x, int y, const GreyPicture& other) const {
    const Hue one = HueAt(x, y);
    const Hue two = other.HueAt(x, y);
    return std::abs(one.blue - two.blue) + std::abs(one.red - two.red) >= kClearHue;
  }
  size_t bytes() const { return levels_.size() + blues_.size() + reds_.size(); }

  // The smallest rectangle around all that differs within `area`, by at least `faintest` levels of
  // brightness or, for a `faintest` over 1, by a clearly different hue. `other` has the same size.
  PixelRect DifferenceIn(const PixelRect& area, const GreyPicture& other, int faintest = 1) const;

 private:
  int HuesAcross() const { return (rect_.width + 1) / 2; }

  PixelRect rect_;
  std::vector<uint8_t> levels_;
  std::vector<uint8_t> blues_;
  std::vector<uint8_t> reds_;
};

}  // namespace backseat::capture

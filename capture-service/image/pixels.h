#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>

namespace backseat::capture {

// Whole pixels of one picture, from its top left.
struct PixelRect {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;

  int right() const { return x + width; }
  int bottom() const { return y + height; }
  bool empty() const { return width <= 0 || height <= 0; }
  PixelRect Moved(int dx, int dy) const { return {x + dx, y + dy, width, height}; }
  PixelRect Grown(int by) const { return {x - by, y - by, width + (2 * by), height + (2 * by)}; }
  bool Covers(const PixelRect& other) const { return Intersection(other) == other; }
  PixelRect Intersection(const PixelRect& other) const {
    const int left = std::max(x, other.x);
    const int top = std::max(y, other.y);
    const PixelRect common{left, top, std::min(right(), other.right()) - left,
                           std::min(bottom(), other.bottom()) - top};
    return common.empty() ? PixelRect{} : common;
  }
  PixelRect Union(const PixelRect& other) const {
    if (empty() || other.empty()) return empty() ? other : *this;
    const int left = std::min(x, other.x);
    const int top = std::min(y, other.y);
    return {left, top, std::max(right(), other.right()) - left,
            std::max(bottom(), other.bottom()) - top};
  }
  bool operator==(const PixelRect&) const = default;
};

// Stands wherever an image has no pixels of its window.
inline constexpr uint32_t kBackdrop = 0xff808080;

// Rows of 0xAARRGGBB. The alpha means nothing unless the holder says so. Copies and crops share
// the memory, and keep it alive.
class Pixels {
 public:
  Pixels() = default;
  // `stride` counts pixels.
  Pixels(std::shared_ptr<uint32_t> first, int width, int height, int stride)
      : first_(std::move(first)), width_(width), height_(height), stride_(stride) {}

  // The content is undefined.
  static Pixels Allocate(int width, int height);
  // Filled with kBackdrop.
  static Pixels Backdrop(int width, int height);

  int width() const { return width_; }
  int height() const { return height_; }
  PixelRect rect() const { return {0, 0, width_, height_}; }
  uint32_t* Row(int y) const { return first_.get() + (static_cast<ptrdiff_t>(y) * stride_); }

  // For image libraries.
  uint8_t* bytes() const { return reinterpret_cast<uint8_t*>(first_.get()); }
  int stride_bytes() const { return stride_ * 4; }

  // Both ignore what lies outside.
  Pixels Crop(const PixelRect& area) const;
  void Fill(const PixelRect& area, uint32_t color) const;

  // `target` has the same size.
  void CopyTo(const Pixels& target) const;
  Pixels Clone() const;

 private:
  std::shared_ptr<uint32_t> first_;
  int width_ = 0;
  int height_ = 0;
  int stride_ = 0;
};

}  // namespace backseat::capture

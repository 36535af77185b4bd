#include "capture-service/image/pixels.h"

namespace backseat::capture {

Pixels Pixels::Allocate(int width, int height) {
  const size_t count = static_cast<size_t>(width) * height;
  const auto release = [count](uint32_t* first) {
    std::allocator<uint32_t>().deallocate(first, count);
  };
  return {{std::allocator<uint32_t>().allocate(count), release}, width, height, width};
}

Pixels Pixels::Backdrop(int width, int height) {
  Pixels pixels = Allocate(width, height);
  pixels.Fill(pixels.rect(), kBackdrop);
  return pixels;
}

Pixels Pixels::Crop(const PixelRect& area) const {
  const PixelRect inside = area.Intersection(rect());
  return {{first_, Row(inside.y) + inside.x}, inside.width, inside.height, stride_};
}

void Pixels::Fill(const PixelRect& area, uint32_t color) const {
  const PixelRect inside = area.Intersection(rect());
  for (int y = inside.y; y < inside.bottom(); ++y) {
    std::fill_n(Row(y) + inside.x, inside.width, color);
  }
}

void Pixels::CopyTo(const Pixels& target) const {
  for (int y = 0; y < height_; ++y) std::copy_n(Row(y), width_, target.Row(y));
}

Pixels Pixels::Clone() const {
  Pixels copy = Allocate(width_, height_);
  CopyTo(copy);
  return copy;
}

}  // namespace backseat::capture

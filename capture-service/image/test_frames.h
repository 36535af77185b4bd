#pragma once

#include <random>

#include "capture-service/image/frame.h"

// Pictures for tests.
namespace backseat::capture {

inline constexpr uint32_t kWhite = 0xffffffff;
inline constexpr uint32_t kBlack = 0xff000000;

inline Layer PlainLayer(uint64_t id, const PixelRect& place, uint32_t color = kWhite) {
  const Pixels pixels = Pixels::Allocate(place.width, place.height);
  pixels.Fill(pixels.rect(), color);
  return {{SurfaceId::Kind::kWindow, id},
          {1.0 * place.x, 1.0 * place.y, 1.0 * place.width, 1.0 * place.height},
          pixels};
}

inline Frame PlainFrame(const PixelRect& place) {
  Frame frame;
  frame.layers.push_back(PlainLayer(1, place));
  return frame;
}

inline void FillWithNoise(const Pixels& pixels, std::mt19937& random) {
  for (int y = 0; y < pixels.height(); ++y) {
    std::generate_n(pixels.Row(y), pixels.width(), std::ref(random));
  }
}

inline int Between(int low, int high, std::mt19937& random) {
  return std::uniform_int_distribution(low, high)(random);
}

}  // namespace backseat::capture

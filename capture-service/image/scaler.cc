#include "capture-service/image/scaler.h"

#include <libyuv/planar_functions.h>
#include <libyuv/scale.h>

#include <cmath>
#include <vector>

namespace backseat::capture {
namespace {

Scaling WithLongEdge(const PixelRect& source, int64_t edge) {
  const int longest = std::max(source.width, source.height);
  const auto scaled = [&](int length) {
    return std::max(1, static_cast<int>(length * edge / longest));
  };
  return {scaled(source.width), scaled(source.height), static_cast<double>(edge) / longest};
}

// One color channel. libyuv's filter for whole pixels darkens them; the one for planes is exact.
struct Plane {
  Plane(int width, int height)
      : width(width), height(height), bytes(static_cast<size_t>(width) * height) {}

  // A bilinear filter skips pixels below half size, and with them the strokes of letters. So this
  // goes by halves.
  void ShrinkTo(const Scaling& scaling) {
    while (width > scaling.width || height > scaling.height) {
      Plane next(std::max(scaling.width, (width + 1) / 2),
                 std::max(scaling.height, (height + 1) / 2));
      libyuv::ScalePlane(bytes.data(), width, width, height, next.bytes.data(), next.width,
                         next.width, next.height, libyuv::kFilterBilinear);
      *this = std::move(next);
    }
  }

  int width;
  int height;
  std::vector<uint8_t> bytes;
};

}  // namespace

Scaling FitWithin(const PixelRect& source, uint32_t max_edge, uint32_t max_pixels) {
  int64_t edge = std::max(source.width, source.height);
  if (max_edge != 0) edge = std::min<int64_t>(edge, max_edge);
  Scaling scaling = WithLongEdge(source, edge);
  while (max_pixels != 0 && int64_t{scaling.width} * scaling.height > max_pixels) {
    scaling = WithLongEdge(source, --edge);
  }
  return scaling;
}

Pixels Scale(const Pixels& source, const Scaling& scaling) {
  const auto unscaled = [&](int length) {
    return static_cast<int>(std::lround(length / scaling.factor));
  };
  if (scaling.factor == 1) return source;
  const Pixels kept = source.Crop({0, 0, unscaled(scaling.width), unscaled(scaling.height)});
  Plane red(kept.width(), kept.height());
  Plane green(kept.width(), kept.height());
  Plane blue(kept.width(), kept.height());
  // With no place for the alpha, libyuv 1904 overruns a buffer of its own at some widths.
  std::vector<uint8_t> alpha_row(kept.width());
  libyuv::SplitARGBPlane(kept.bytes(), kept.stride_bytes(), red.bytes.data(), red.width,
                         green.bytes.data(), green.width, blue.bytes.data(), blue.width,
                         alpha_row.data(), 0, kept.width(), kept.height());
  for (Plane* plane : {&red, &green, &blue}) plane->ShrinkTo(scaling);
  Pixels scaled = Pixels::Allocate(scaling.width, scaling.height);
  libyuv::MergeARGBPlane(red.bytes.data(), red.width, green.bytes.data(), green.width,
                         blue.bytes.data(), blue.width, nullptr, 0, scaled.bytes(),
                         scaled.stride_bytes(), scaled.width(), scaled.height());
  return scaled;
}

}  // namespace backseat::capture

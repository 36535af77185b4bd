#include "common/overlay/ghost_painter.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <vector>

namespace backseat {
namespace {

constexpr uint32_t kWhite = 0xffffff;
constexpr uint32_t kBlack = 0;
// In arrow heights, from the tip.
constexpr std::array<ImagePoint, 4> kArrow{{{0.05, 0.06}, {0.78, 0.42}, {0.45, 0.53}, {0.3, 0.84}}};

double DistanceToLine(ImagePoint p, ImagePoint a, ImagePoint b) {
  const double dx = b.x - a.x;
  const double dy = b.y - a.y;
  const double square = std::max((dx * dx) + (dy * dy), 1e-12);
  const double part = std::clamp((((p.x - a.x) * dx) + ((p.y - a.y) * dy)) / square, 0.0, 1.0);
  return std::hypot(p.x - a.x - (part * dx), p.y - a.y - (part * dy));
}

// Negative inside.
double DistanceToArrow(ImagePoint p) {
  double distance = std::numeric_limits<double>::infinity();
  bool inside = false;
  ImagePoint a = kArrow.back();
  for (const ImagePoint b : kArrow) {
    distance = std::min(distance, DistanceToLine(p, a, b));
    if ((a.y > p.y) != (b.y > p.y) && p.x < std::lerp(a.x, b.x, (p.y - a.y) / (b.y - a.y))) {
      inside = !inside;
    }
    a = b;
  }
  return inside ? -distance : distance;
}

// How much of a pixel a shape covers, given the signed distance to its edge.
double Coverage(double distance, double blur = 1) {
  return std::clamp(0.5 - (distance / blur), 0.0, 1.0);
}

void Blend(uint32_t& pixel, uint32_t color, double alpha) {
  if (alpha <= 0) return;
  const uint32_t source = color | 0xff000000;
  uint32_t blended = 0;
  for (const int shift : {0, 8, 16, 24}) {
    const double channel = std::lerp((pixel >> shift) & 0xff, (source >> shift) & 0xff, alpha);
    blended |= static_cast<uint32_t>(std::lround(channel)) << shift;
  }
  pixel = blended;
}

class Painter {
 public:
  Painter(const GhostView& view, const GhostCanvas& canvas) : view_(view), canvas_(canvas) {}

  void Trail(const std::vector<GhostPoint>& trail, double opacity) const {
    const double radius = view_.size * 0.07;
    // Pieces overlap, so each pixel keeps its best coverage and is blended once.
    std::vector<std::pair<uint32_t*, double>> covered;
    for (size_t i = 1; i < trail.size(); ++i) {
      const ImagePoint a = Place(trail[i - 1]);
      const ImagePoint b = Place(trail[i]);
      const double length = std::hypot(b.x - a.x, b.y - a.y);
      const int pieces = static_cast<int>(std::min(length / 8, 1024.0)) + 1;
      for (int piece = 0; piece < pieces; ++piece) {
        const double part = (piece + 0.5) / pieces;
        Around({std::lerp(a.x, b.x, part), std::lerp(a.y, b.y, part)}, radius + 5,
               [&](ImagePoint p, uint32_t& pixel) {
                 const double coverage = Coverage(DistanceToLine(p, a, b) - radius);
                 if (coverage > 0) covered.emplace_back(&pixel, -coverage);
               });
      }
    }
    std::ranges::sort(covered);
    const uint32_t* previous = nullptr;
    for (const auto& [pixel, less_coverage] : covered) {
      if (pixel != previous) Blend(*pixel, kGhostColor, -less_coverage * opacity * 0.7);
      previous = pixel;
    }
  }

  void Ripple(const GhostRipple& ripple, double opacity) const {
    const ImagePoint center = Place(ripple.center);
    const double left = 1 - ripple.progress;
    const double radius = view_.size * (1.05 - (0.8 * left * left));
    Around(center, radius + view_.size, [&](ImagePoint p, uint32_t& pixel) {
      const double distance = std::hypot(p.x - center.x, p.y - center.y) - radius;
      const double ring = Coverage(std::abs(distance) - (view_.size * 0.05));
      Blend(pixel, kGhostColor, std::max(ring, 0.3 * Coverage(distance)) * left * opacity);
    });
  }

  void Arrow(const GhostPose& pose) const {
    const ImagePoint tip = Place(pose.tip);
    const double size = view_.size * (pose.pressed ? 0.86 : 1);
    const auto distance = [&](ImagePoint p, double drop) {
      return DistanceToArrow({(p.x - tip.x) / size, ((p.y - tip.y) / size) - drop}) * size;
    };
    Around({tip.x + (size / 2), tip.y + (size / 2)}, size, [&](ImagePoint p, uint32_t& pixel) {
      const double shadow = Coverage(distance(p, 0.07) - (size * 0.14), size * 0.3);
      const double edge = distance(p, 0);
      Blend(pixel, kBlack, shadow * shadow * 0.45 * pose.opacity);
      Blend(pixel, kWhite, Coverage(edge - (size * 0.12)) * pose.opacity);
      Blend(pixel, kGhostColor, Coverage(edge - (size * 0.04)) * pose.opacity);
    });
  }

 private:
  ImagePoint Place(GhostPoint point) const {
    return {view_.origin.x + (point.x * view_.scale), view_.origin.y + (point.y * view_.scale)};
  }

  // Visits the middle of each pixel of a square.
  template <typename Visit>
  void Around(ImagePoint center, double reach, Visit visit) const {
    if (!std::isfinite(center.x + center.y)) return;
    const auto within = [](double value, int most) {
      return static_cast<int>(std::clamp<double>(value, 0, most));
    };
    const int left = within(center.x - reach, canvas_.width);
    const int right = within(center.x + reach + 1, canvas_.width);
    const int bottom = within(center.y + reach + 1, canvas_.height);
    for (int y = within(center.y - reach, canvas_.height); y < bottom; ++y) {
      uint32_t* row = canvas_.pixels + (static_cast<ptrdiff_t>(y) * canvas_.stride);
      for (int x = left; x < right; ++x) visit(ImagePoint{x + 0.5, y + 0.5}, row[x]);
    }
  }

  const GhostView& view_;
  const GhostCanvas& canvas_;
};

}  // namespace

GhostView GhostView::Of(const v1::CaptureFrame& frame, const v1::Rect& window) {
  return {.origin = {(window.x() - frame.bounds().x()) * frame.scale(),
                     (window.y() - frame.bounds().y()) * frame.scale()},
          .scale = frame.scale()};
}

void PaintGhost(const GhostPose& pose, const GhostView& view, const GhostCanvas& canvas) {
  if (pose.opacity <= 0) return;
  const Painter painter(view, canvas);
  painter.Trail(pose.trail, pose.trail_opacity * pose.opacity);
  for (const GhostRipple& ripple : pose.ripples) painter.Ripple(ripple, pose.opacity);
  painter.Arrow(pose);
}

}  // namespace backseat

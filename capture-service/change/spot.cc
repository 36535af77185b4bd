#include "capture-service/change/spot.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace backseat::capture {

double Spot::ShareChanged(int by_more_than) const {
  int count = 0;
  for (int y = rect_.y; y < rect_.bottom(); ++y) {
    for (int x = rect_.x; x < rect_.right(); ++x) {
      count += std::abs(before_.At(x, y) - now_.At(x, y)) > by_more_than ? 1 : 0;
    }
  }
  return 1.0 * count / rect_.width / rect_.height;
}

bool Spot::HasSides(double share, int depth) const {
  const auto has_side = [&](PixelRect line, int dx, int dy) {
    for (int i = 0; i <= depth; ++i, line = line.Moved(dx, dy)) {
      if (At(line).ShareChanged(0) >= share) return true;
    }
    return false;
  };
  return has_side({rect_.x, rect_.y, rect_.width, 1}, 0, 1) &&
         has_side({rect_.x, rect_.bottom() - 1, rect_.width, 1}, 0, -1) &&
         has_side({rect_.x, rect_.y, 1, rect_.height}, 1, 0) &&
         has_side({rect_.right() - 1, rect_.y, 1, rect_.height}, -1, 0);
}

bool Spot::IsBlockCaret() const {
  if (height() < 10 || height() > 48 || width() > 0.7 * height()) return false;
  const PixelRect inside = rect_.Grown(-static_cast<int>(std::ceil(scale_)));
  return ShareChanged(kStrongestTint) >= 0.85 ||
         (HasSides(0.95, 0) && before_.DifferenceIn(inside, now_).empty());
}

bool Spot::IsOnRim(int x, int y) const {
  const double rim = (std::min(width(), height()) < 24 ? 3 : 6) * scale_;
  const double from_side = std::min(x + 1 - rect_.x, rect_.right() - 1 - x);
  const double from_top = std::min(y + 1 - rect_.y, rect_.bottom() - 1 - y);
  const double radius = std::min(std::min(rect_.width, rect_.height) / 2.0, 24 * scale_);
  if (from_side >= radius || from_top >= radius) return std::min(from_side, from_top) <= rim;
  return std::hypot(radius - from_side, radius - from_top) >= radius - rim;
}

bool Spot::IsNewEdge(int x, int y, int next_x, int next_y, int weakest) const {
  if (next_x >= now_.rect().width || next_y >= now_.rect().height) return false;
  const int was = std::abs(before_.At(x, y) - before_.At(next_x, next_y));
  const int is = std::abs(now_.At(x, y) - now_.At(next_x, next_y));
  return std::min(was, is) <= weakest / 10 && std::max(was, is) >= weakest;
}

PixelRect Spot::NewEdges(int weakest, bool in_box, double enough) const {
  const PixelRect area = rect_.Grown(1).Intersection(now_.rect());
  PixelRect edges;
  for (int y = area.y; y < area.bottom() && std::min(edges.width, edges.height) < enough; ++y) {
    for (int x = area.x; x < area.right(); ++x) {
      if ((IsNewEdge(x, y, x + 1, y, weakest) || IsNewEdge(x, y, x, y + 1, weakest)) &&
          !(in_box && IsOnRim(x, y))) {
        edges = edges.Union({x, y, 1, 1});
      }
    }
  }
  return edges;
}

}  // namespace backseat::capture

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

bool Spot::IsNewEdge(int x, int y, int next_x, int next_y, int weakest) const {
  if (next_x >= now_.rect().width || next_y >= now_.rect().height) return false;
  const int was = std::abs(before_.At(x, y) - before_.At(next_x, next_y));
  const int is = std::abs(now_.At(x, y) - now_.At(next_x, next_y));
  return std::min(was, is) <= weakest / 10 && std::max(was, is) >= weakest;
}

}  // namespace backseat::capture

#include "capture-service/service/displays.h"

namespace backseat::capture {

const v1::Display* DisplayHolding(std::span<const v1::Display> displays,
                                  const DesktopRect& bounds) {
  const v1::Display* best = nullptr;
  double best_area = 0;
  for (const v1::Display& display : displays) {
    const double area = DesktopRect::From(display.bounds()).Intersection(bounds).Area();
    if (area > best_area) {
      best = &display;
      best_area = area;
    }
  }
  return best;
}

}  // namespace backseat::capture

#include "capture-service/image/frame.h"

namespace backseat::capture {

PixelRect PixelsUnder(const DesktopRect& area, const DesktopRect& bounds, double scale) {
  // Apps claim any bounds for their elements.
  const auto floor = [](double pixels) { return UnitAt(std::clamp(pixels, -1e6, 1e6)); };
  const int left = floor((area.x - bounds.x) * scale);
  const int top = floor((area.y - bounds.y) * scale);
  const int right = -floor((bounds.x - area.right()) * scale);
  const int bottom = -floor((bounds.y - area.bottom()) * scale);
  return {left, top, right - left, bottom - top};
}

}  // namespace backseat::capture

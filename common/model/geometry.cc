#include "common/model/geometry.h"

#include <cmath>

namespace backseat {

DesktopPoint ToDesktop(ImagePoint point, const v1::CaptureFrame& frame) {
  return {frame.bounds().x() + (point.x / frame.scale()),
          frame.bounds().y() + (point.y / frame.scale())};
}

DesktopRect ToDesktop(const ImageRect& rect, const v1::CaptureFrame& frame) {
  const DesktopPoint origin = ToDesktop(ImagePoint{rect.x, rect.y}, frame);
  return {origin.x, origin.y, rect.width / frame.scale(), rect.height / frame.scale()};
}

ImagePoint ToImage(DesktopPoint point, const v1::CaptureFrame& frame) {
  return {(point.x - frame.bounds().x()) * frame.scale(),
          (point.y - frame.bounds().y()) * frame.scale()};
}

ImageRect ToImage(const DesktopRect& rect, const v1::CaptureFrame& frame) {
  const ImagePoint origin = ToImage(DesktopPoint{rect.x, rect.y}, frame);
  return {origin.x, origin.y, rect.width * frame.scale(), rect.height * frame.scale()};
}

int UnitAt(double coordinate) { return static_cast<int>(std::floor(coordinate + 1e-9)); }

}  // namespace backseat

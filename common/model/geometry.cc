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

DesktopRect Grown(const DesktopRect& rect, double across, double down) {
  return {rect.x - across, rect.y - down, rect.width + (2 * across), rect.height + (2 * down)};
}

bool Overlap(const DesktopRect& a, const DesktopRect& b) { return !a.Intersection(b).empty(); }

DesktopPoint GapBetween(const DesktopRect& a, const DesktopRect& b) {
  return {std::max({0.0, a.x - b.right(), b.x - a.right()}),
          std::max({0.0, a.y - b.bottom(), b.y - a.bottom()})};
}

std::vector<DesktopRect> Clusters(std::vector<DesktopRect> rects, double gap) {
  std::vector<DesktopRect> clusters;
  for (DesktopRect& rect : rects) {
    const auto take_in = [&](const DesktopRect& cluster) {
      if (!Overlap(Grown(rect, gap, gap), cluster)) return false;
      rect = rect.Union(cluster);
      return true;
    };
    while (std::erase_if(clusters, take_in) > 0) {
    }
    clusters.push_back(rect);
  }
  return clusters;
}

}  // namespace backseat

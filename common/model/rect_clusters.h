#pragma once

#include <utility>
#include <vector>

#include "common/model/geometry.h"

namespace backseat {

DesktopRect Grown(const DesktopRect& rect, double across, double down);
bool Overlap(const DesktopRect& a, const DesktopRect& b);
// How far apart they are along each axis.
DesktopPoint GapBetween(const DesktopRect& a, const DesktopRect& b);

// Joins rectangles that lie less than `gap` apart, until no two do.
std::vector<DesktopRect> Clusters(std::vector<DesktopRect> rects, double gap);

// The same for the rectangles of those items that belong.
std::vector<DesktopRect> ClustersOf(const auto& items, const auto& belongs, const auto& rect_of,
                                    double gap) {
  std::vector<DesktopRect> rects;
  for (const auto& item : items) {
    if (belongs(item)) rects.push_back(rect_of(item));
  }
  return Clusters(std::move(rects), gap);
}

}  // namespace backseat

#pragma once

#include <vector>

#include "common/geometry.h"

namespace backseat {

DesktopRect Grown(const DesktopRect& rect, double across, double down);
bool Overlap(const DesktopRect& a, const DesktopRect& b);
// How far apart they are along each axis.
DesktopPoint GapBetween(const DesktopRect& a, const DesktopRect& b);

// Joins rectangles that lie less than `gap` apart, until no two do.
std::vector<DesktopRect> Clusters(std::vector<DesktopRect> rects, double gap);

}  // namespace backseat

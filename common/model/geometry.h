#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "backseat/v1/geometry.pb.h"

namespace backseat {

// Points and rectangles carry their space, so that mixing two does not compile.
template <typename Space>
struct PointIn {
  double x = 0;
  double y = 0;

  static PointIn From(const v1::Point& point) { return {point.x(), point.y()}; }
  v1::Point ToProto() const {
    v1::Point point;
    point.set_x(x);
    point.set_y(y);
    return point;
  }
  bool operator==(const PointIn&) const = default;
};

template <typename Space>
struct RectIn {
  double x = 0;
  double y = 0;
  double width = 0;
  double height = 0;

  static RectIn From(const v1::Rect& rect) {
    return {rect.x(), rect.y(), rect.width(), rect.height()};
  }
  v1::Rect ToProto() const {
    v1::Rect rect;
    rect.set_x(x);
    rect.set_y(y);
    rect.set_width(width);
    rect.set_height(height);
    return rect;
  }

  double right() const { return x + width; }
  double bottom() const { return y + height; }
  bool empty() const { return !(width > 0 && height > 0); }
  double Area() const { return empty() ? 0 : width * height; }
  PointIn<Space> Center() const { return {x + (width / 2), y + (height / 2)}; }
  // The right and bottom edges are outside.
  bool Contains(PointIn<Space> point) const {
    return point.x >= x && point.x < right() && point.y >= y && point.y < bottom();
  }
  bool Covers(const RectIn& other) const {
    return !empty() && other.x >= x && other.right() <= right() && other.y >= y &&
           other.bottom() <= bottom();
  }
  RectIn Intersection(const RectIn& other) const {
    const double left = std::max(x, other.x);
    const double top = std::max(y, other.y);
    const RectIn common{left, top, std::min(right(), other.right()) - left,
                        std::min(bottom(), other.bottom()) - top};
    return common.empty() ? RectIn{} : common;
  }
  RectIn Union(const RectIn& other) const {
    if (empty() || other.empty()) return empty() ? other : *this;
    const double left = std::min(x, other.x);
    const double top = std::min(y, other.y);
    return {left, top, std::max(right(), other.right()) - left,
            std::max(bottom(), other.bottom()) - top};
  }
  bool operator==(const RectIn&) const = default;
};

// Pixels of one observation's image.
using ImagePoint = PointIn<struct ImageSpace>;
using ImageRect = RectIn<ImageSpace>;
// Pixels on X11 and points on macOS, from the desktop's top left.
using DesktopPoint = PointIn<struct DesktopSpace>;
using DesktopRect = RectIn<DesktopSpace>;

DesktopPoint ToDesktop(ImagePoint point, const v1::CaptureFrame& frame);
DesktopRect ToDesktop(const ImageRect& rect, const v1::CaptureFrame& frame);
ImagePoint ToImage(DesktopPoint point, const v1::CaptureFrame& frame);
ImageRect ToImage(const DesktopRect& rect, const v1::CaptureFrame& frame);

// The whole unit that holds a coordinate. One that rounding has left a hair
// under a whole number counts as that number.
int UnitAt(double coordinate);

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

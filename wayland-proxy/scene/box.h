#pragma once

#include <algorithm>
#include <cstdint>

#include "backseat/proxy/v1/proxy.pb.h"

namespace backseat::proxy {

// Numbers from an app are cut down to this, so that no sum of them overflows.
inline constexpr int kFarthest = 1 << 20;

inline int Tamed(int64_t number) {
  return static_cast<int>(std::clamp<int64_t>(number, -kFarthest, kFarthest));
}

struct Point {
  int x = 0;
  int y = 0;

  Point operator+(Point other) const { return {x + other.x, y + other.y}; }
  Point operator-(Point other) const { return {x - other.x, y - other.y}; }
  bool operator==(const Point&) const = default;
};

struct Box {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;

  static Box From(const v1::Box& box) {
    return {Tamed(box.x()), Tamed(box.y()), Tamed(box.width()), Tamed(box.height())};
  }
  v1::Box ToProto() const {
    v1::Box box;
    box.set_x(x);
    box.set_y(y);
    box.set_width(width);
    box.set_height(height);
    return box;
  }

  Point origin() const { return {x, y}; }
  int right() const { return x + width; }
  int bottom() const { return y + height; }
  bool empty() const { return width <= 0 || height <= 0; }
  Box At(Point point) const { return {point.x, point.y, width, height}; }
  Box Moved(Point by) const { return At(origin() + by); }
  bool Contains(Point point) const { return Covers({point.x, point.y, 1, 1}); }
  bool Covers(const Box& other) const { return (*this & other) == other; }

  Box operator&(const Box& other) const {
    const Point from{std::max(x, other.x), std::max(y, other.y)};
    const Box both{from.x, from.y, std::min(right(), other.right()) - from.x,
                   std::min(bottom(), other.bottom()) - from.y};
    return both.empty() ? Box{} : both;
  }
  Box operator|(const Box& other) const {
    if (empty() || other.empty()) return empty() ? other : *this;
    const Point from{std::min(x, other.x), std::min(y, other.y)};
    return {from.x, from.y, std::max(right(), other.right()) - from.x,
            std::max(bottom(), other.bottom()) - from.y};
  }
  bool operator==(const Box&) const = default;
};

}  // namespace backseat::proxy

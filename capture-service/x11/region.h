#pragma once

#include <pixman.h>

#include <span>
#include <vector>

#include "capture-service/image/pixels.h"

namespace backseat::capture {

// A set of pixels.
class Region {
 public:
  Region() { pixman_region32_init(&region_); }
  Region(const Region&) = delete;
  Region& operator=(const Region&) = delete;
  ~Region() { pixman_region32_fini(&region_); }

  bool empty() const { return pixman_region32_not_empty(&region_) == 0; }

  void Add(const PixelRect& area) {
    pixman_region32_union_rect(&region_, &region_, area.x, area.y, area.width, area.height);
  }

  void Clear() { pixman_region32_clear(&region_); }

  void Remove(const PixelRect& area) {
    Region removed;
    removed.Add(area);
    pixman_region32_subtract(&region_, &region_, &removed.region_);
  }

  std::vector<PixelRect> Rects() const {
    int count = 0;
    const pixman_box32_t* boxes = pixman_region32_rectangles(&region_, &count);
    std::vector<PixelRect> rects;
    for (const pixman_box32_t& box : std::span(boxes, count)) {
      rects.push_back({box.x1, box.y1, box.x2 - box.x1, box.y2 - box.y1});
    }
    return rects;
  }

 private:
  // Mutable because pixman's queries take no const.
  mutable pixman_region32_t region_{};
};

}  // namespace backseat::capture

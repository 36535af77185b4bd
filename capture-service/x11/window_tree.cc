#include "capture-service/x11/window_tree.h"

#include <xcb/shape.h>

#include "capture-service/x11/region.h"

namespace backseat::capture {

std::vector<xcb_window_t> WithDescendants(const x11::Connection& x, xcb_window_t window) {
  std::vector<xcb_window_t> windows{window};
  for (size_t asked = 0; asked < windows.size();) {
    std::vector<xcb_query_tree_cookie_t> level;
    for (; asked < windows.size(); ++asked)
      level.push_back(xcb_query_tree(x.get(), windows[asked]));
    for (const xcb_query_tree_cookie_t cookie : level) {
      const auto tree = x.Await(xcb_query_tree_reply, cookie);
      if (!tree) continue;
      const xcb_window_t* children = xcb_query_tree_children(tree.get());
      windows.insert(windows.end(), children, children + tree->children_len);
    }
  }
  return windows;
}

std::vector<PixelRect> OutsideShape(const x11::Connection& x, xcb_window_t window,
                                    const PixelRect& whole) {
  const auto shape = x.Await(xcb_shape_get_rectangles_reply,
                             xcb_shape_get_rectangles(x.get(), window, XCB_SHAPE_SK_BOUNDING));
  if (!shape) return {};
  Region outside;
  outside.Add(whole);
  for (const xcb_rectangle_t& part :
       std::span(xcb_shape_get_rectangles_rectangles(shape.get()), shape->rectangles_len)) {
    outside.Remove({part.x, part.y, part.width, part.height});
  }
  return outside.Rects();
}

}  // namespace backseat::capture

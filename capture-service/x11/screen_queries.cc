#include "capture-service/x11/screen_queries.h"

#include <xcb/randr.h>
#include <xcb/shape.h>
#include <xcb/xinput.h>

#include "capture-service/backend.h"
#include "capture-service/x11/region.h"
#include "common/x11/popups.h"

namespace backseat::capture {
namespace {

v1::Display MakeDisplay(uint32_t id, const DesktopRect& bounds) {
  v1::Display display;
  display.set_id(id);
  *display.mutable_bounds() = bounds.ToProto();
  display.set_scale(1);
  return display;
}

// The server's first master pointer, which every real mouse is attached to.
constexpr xcb_input_device_id_t kPersonsPointer = 2;

}  // namespace

std::vector<v1::Display> ReadDisplays(const x11::Connection& x) {
  const auto monitors_cookie = xcb_randr_get_monitors(x.get(), x.root(), 1);
  const auto root = x.Await(xcb_get_geometry_reply, xcb_get_geometry(x.get(), x.root()));
  const auto monitors = x.Await(xcb_randr_get_monitors_reply, monitors_cookie);
  const DesktopRect screen{0, 0, 1.0 * root->width, 1.0 * root->height};

  std::vector<v1::Display> displays;
  if (monitors) {
    for (auto each = xcb_randr_get_monitors_monitors_iterator(monitors.get()); each.rem > 0;
         xcb_randr_monitor_info_next(&each)) {
      const xcb_randr_monitor_info_t& monitor = *each.data;
      const DesktopRect bounds = screen.Intersection(
          {1.0 * monitor.x, 1.0 * monitor.y, 1.0 * monitor.width, 1.0 * monitor.height});
      if (bounds.empty()) continue;
      // A monitor has no number but the atom of its name.
      displays.insert(monitor.primary != 0 ? displays.begin() : displays.end(),
                      MakeDisplay(monitor.name, bounds));
    }
  }
  // With every output off, windows still have their pixels.
  if (displays.empty()) displays.push_back(MakeDisplay(x.root(), screen));
  displays.front().set_main(true);
  return displays;
}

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

void ListenToPresses(const x11::Connection& x) {
  // Before version 2.1, raw events stop during a grab.
  x.Await(xcb_input_xi_query_version_reply, xcb_input_xi_query_version(x.get(), 2, 2));
  const struct {
    xcb_input_event_mask_t head;
    uint32_t events;
  } mask{{kPersonsPointer, 1}, XCB_INPUT_XI_EVENT_MASK_RAW_BUTTON_PRESS};
  xcb_input_xi_select_events(x.get(), x.root(), 1, &mask.head);
}

bool TakePress(const x11::Connection& x, const xcb_generic_event_t& event, Presence& presence) {
  if (event.response_type != XCB_GE_GENERIC) return false;
  // The higher ones are the wheel.
  if (reinterpret_cast<const xcb_input_raw_button_press_event_t&>(event).detail >
      XCB_BUTTON_INDEX_3) {
    return true;
  }
  if (const auto pointer = x.Await(xcb_query_pointer_reply, xcb_query_pointer(x.get(), x.root()))) {
    presence.NotePress({1.0 * pointer->root_x, 1.0 * pointer->root_y});
  }
  return true;
}

}  // namespace backseat::capture

#include "capture-service/x11/displays.h"

#include <xcb/randr.h>

#include "capture-service/backend.h"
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

}  // namespace backseat::capture

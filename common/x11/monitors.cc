#include "common/x11/monitors.h"

#include <xcb/randr.h>

namespace backseat::x11 {

std::vector<DesktopRect> MonitorBounds(const Connection& x) {
  std::vector<DesktopRect> bounds;
  if (const auto reply = x.Await(xcb_randr_get_monitors_reply,
                                 xcb_randr_get_monitors(x.get(), x.root(), /*get_active=*/1))) {
    for (auto it = xcb_randr_get_monitors_monitors_iterator(reply.get()); it.rem > 0;
         xcb_randr_monitor_info_next(&it)) {
      bounds.push_back(
          {1.0 * it.data->x, 1.0 * it.data->y, 1.0 * it.data->width, 1.0 * it.data->height});
    }
  }
  if (bounds.empty()) {
    const auto root = x.Await(xcb_get_geometry_reply, xcb_get_geometry(x.get(), x.root()));
    bounds.push_back({0, 0, 1.0 * root->width, 1.0 * root->height});
  }
  return bounds;
}

}  // namespace backseat::x11

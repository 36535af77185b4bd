#include "input-service/x11/focus/menus.h"

#include <xcb/damage.h>
#include <xcb/xfixes.h>

#include <array>
#include <ranges>
#include <vector>

#include "common/x11/property.h"

namespace backseat::x11 {
namespace {

constexpr const char* kTuckedProperty = "_BACKSEAT_TUCKED";

// xfwm4's compositor paints nothing anew for a mere change of order.
void ShowAgain(const Connection& x, xcb_window_t window) {
  const xcb_xfixes_region_t all = xcb_generate_id(x.get());
  xcb_xfixes_create_region_from_window(x.get(), all, window, XCB_SHAPE_SK_BOUNDING);
  xcb_damage_add(x.get(), window, all);
  xcb_xfixes_destroy_region(x.get(), all);
}

}  // namespace

// No client can end another's grab, but the server ends one whose window is unmapped.
void EndGrabsOf(const Connection& x, const TopLevel& popup) {
  const ServerGrab alone(x);
  const auto now =
      x.Await(xcb_get_window_attributes_reply, xcb_get_window_attributes(x.get(), popup.id));
  if (!now || now->map_state != XCB_MAP_STATE_VIEWABLE || now->override_redirect == 0) return;
  xcb_unmap_window(x.get(), popup.id);
  xcb_map_window(x.get(), popup.id);
}

void Tuck(const Connection& x, xcb_window_t popup, xcb_window_t frame) {
  xcb_change_property(x.get(), XCB_PROP_MODE_REPLACE, popup, x.Atom(kTuckedProperty),
                      XCB_ATOM_STRING, 8, 1, "1");
  const std::array<uint32_t, 2> place = {frame, XCB_STACK_MODE_BELOW};
  xcb_configure_window(x.get(), popup, XCB_CONFIG_WINDOW_SIBLING | XCB_CONFIG_WINDOW_STACK_MODE,
                       place.data());
  ShowAgain(x, frame);
  xcb_flush(x.get());
}

void Untuck(const Connection& x, std::span<const xcb_window_t> back_to_front) {
  for (const xcb_window_t popup : back_to_front) {
    if (!Property(x, popup, kTuckedProperty).exists()) continue;
    const uint32_t above = XCB_STACK_MODE_ABOVE;
    xcb_configure_window(x.get(), popup, XCB_CONFIG_WINDOW_STACK_MODE, &above);
    ShowAgain(x, popup);
    xcb_delete_property(x.get(), popup, x.Atom(kTuckedProperty));
  }
  xcb_flush(x.get());
}

void UntuckAll(const Connection& x) {
  const std::vector<TopLevel> windows = ScanTopLevels(x);
  std::vector<xcb_window_t> back_to_front;
  for (const TopLevel& window : std::views::reverse(windows)) {
    if (window.override_redirect) back_to_front.push_back(window.id);
  }
  Untuck(x, back_to_front);
}

}  // namespace backseat::x11

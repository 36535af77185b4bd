#include "input-service/x11/screen_queries.h"

#include <algorithm>

#include "common/x11/property.h"
#include "common/x11/top_levels.h"

namespace backseat::x11 {

xcb_window_t FrameAt(const Connection& x, xcb_point_t point) {
  const auto hit =
      x.Await(xcb_translate_coordinates_reply,
              xcb_translate_coordinates(x.get(), x.root(), x.root(), point.x, point.y));
  return hit ? hit->child : XCB_NONE;
}

xcb_window_t FocusedFrame(const Connection& x) {
  const auto focus = x.Await(xcb_get_input_focus_reply, xcb_get_input_focus(x.get()));
  if (!focus) return XCB_NONE;
  if (focus->focus != XCB_INPUT_FOCUS_POINTER_ROOT && focus->focus != x.root()) {
    return FrameOf(x, focus->focus);
  }
  const auto pointer = x.Await(xcb_query_pointer_reply, xcb_query_pointer(x.get(), x.root()));
  return pointer ? pointer->child : XCB_NONE;
}

bool IsViewable(const Connection& x, xcb_window_t window) {
  const auto attributes =
      x.Await(xcb_get_window_attributes_reply, xcb_get_window_attributes(x.get(), window));
  return attributes && attributes->map_state == XCB_MAP_STATE_VIEWABLE;
}

xcb_window_t CreateInputWindow(const Connection& x, uint32_t event_mask) {
  const xcb_window_t window = xcb_generate_id(x.get());
  const std::array<uint32_t, 2> values = {1, event_mask};
  xcb_create_window(x.get(), 0, window, x.root(), 0, 0, 1, 1, 0, XCB_WINDOW_CLASS_INPUT_ONLY,
                    XCB_COPY_FROM_PARENT, XCB_CW_OVERRIDE_REDIRECT | XCB_CW_EVENT_MASK,
                    values.data());
  xcb_change_property(x.get(), XCB_PROP_MODE_REPLACE, window, x.Atom(kOwnWindowProperty),
                      XCB_ATOM_STRING, 8, 1, "1");
  return window;
}

void SetTitle(const Connection& x, xcb_window_t window, const std::string& ascii) {
  xcb_change_property(x.get(), XCB_PROP_MODE_REPLACE, window, XCB_ATOM_WM_NAME, XCB_ATOM_STRING, 8,
                      static_cast<uint32_t>(ascii.size()), ascii.data());
}

void AskWindowManager(const Connection& x, xcb_window_t window, const std::string& type,
                      const std::vector<uint32_t>& data) {
  xcb_client_message_event_t message{};
  message.response_type = XCB_CLIENT_MESSAGE;
  message.format = 32;
  message.window = window;
  message.type = x.Atom(type);
  std::ranges::copy(data, std::begin(message.data.data32));
  SendEvent(x, x.root(), message,
            XCB_EVENT_MASK_SUBSTRUCTURE_REDIRECT | XCB_EVENT_MASK_SUBSTRUCTURE_NOTIFY);
  xcb_flush(x.get());
}

bool WindowManagerSupports(const Connection& x, const std::string& hint) {
  const Property supported(x, x.root(), "_NET_SUPPORTED");
  // The list outlives a window manager that was killed; its hold on the root does not.
  const auto root =
      x.Await(xcb_get_window_attributes_reply, xcb_get_window_attributes(x.get(), x.root()));
  return (root->all_event_masks & XCB_EVENT_MASK_SUBSTRUCTURE_REDIRECT) != 0 &&
         supported.Contains(x.Atom(hint));
}

Duration DoubleClickSetting(const Connection& x) {
  constexpr uint32_t kLongestSettings = 1U << 16U;
  constexpr uint32_t kLongestMilliseconds = 5000;
  const auto manager = x.Await(xcb_get_selection_owner_reply,
                               xcb_get_selection_owner(x.get(), x.Atom("_XSETTINGS_S0")));
  if (!manager || manager->owner == XCB_NONE) return {};
  const Property settings(x, manager->owner, x.Atom("_XSETTINGS_SETTINGS"), kLongestSettings);
  const absl::string_view bytes = settings.bytes();
  // The name is padded to 20 bytes. A serial number and the value follow, of 4 bytes each.
  const size_t name = bytes.find("Net/DoubleClickTime");
  if (name == absl::string_view::npos || bytes.size() < name + 28) return {};
  const bool big_endian = bytes.front() != 0;
  uint32_t value = 0;
  for (size_t i = 0; i < 4; ++i) {
    value = (value << 8U) | static_cast<uint8_t>(bytes[name + 24 + (big_endian ? i : 3 - i)]);
  }
  return std::chrono::milliseconds(std::min(value, kLongestMilliseconds));
}

}  // namespace backseat::x11

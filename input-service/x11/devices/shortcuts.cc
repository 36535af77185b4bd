#include "input-service/x11/devices/shortcuts.h"

#include <xcb/xinput.h>

#include <algorithm>
#include <array>

#include "common/x11/top_levels.h"

namespace backseat::x11 {

namespace {

// It switches consoles, changes modes or exits.
bool IsServerShortcut(const Stroke& key) {
  constexpr uint16_t kControlAlt = XCB_MOD_MASK_CONTROL | XCB_MOD_MASK_1;
  // Backspace, the keypad's four operators, F11 and F12; then F1 to F10.
  constexpr std::array<uint8_t, 7> kKeycodes = {22, 63, 82, 86, 106, 95, 96};
  return (key.state & kControlAlt) == kControlAlt &&
         (std::ranges::count(kKeycodes, key.detail) > 0 || (key.detail >= 67 && key.detail <= 76));
}

// X has no query for grabs, but a second grab of the same key fails. The two requests go in one
// write, so ours is gone before the person can press the key.
bool IsGrabbedFromCore(const Connection& x, const Stroke& key) {
  const xcb_void_cookie_t grab = xcb_grab_key_checked(x.get(), 0, x.root(), key.state, key.detail,
                                                      XCB_GRAB_MODE_ASYNC, XCB_GRAB_MODE_ASYNC);
  xcb_ungrab_key(x.get(), key.detail, x.root(), key.state);
  return !x.Succeeded(grab);
}

bool IsGrabbedFromAllDevices(const Connection& x, const Stroke& key) {
  const uint32_t state = key.state;
  const uint32_t no_events = 0;
  const auto grab = xcb_input_xi_passive_grab_device(
      x.get(), XCB_CURRENT_TIME, x.root(), XCB_NONE, key.detail, XCB_INPUT_DEVICE_ALL_MASTER, 1, 1,
      XCB_INPUT_GRAB_TYPE_KEYCODE, XCB_INPUT_GRAB_MODE_22_ASYNC, XCB_INPUT_GRAB_MODE_22_ASYNC, 0,
      &no_events, &state);
  xcb_input_xi_passive_ungrab_device(x.get(), x.root(), key.detail, XCB_INPUT_DEVICE_ALL_MASTER, 1,
                                     XCB_INPUT_GRAB_TYPE_KEYCODE, &state);
  // The reply lists the states that could not be grabbed.
  const auto reply = x.Await(xcb_input_xi_passive_grab_device_reply, grab);
  return reply && reply->num_modifiers > 0;
}

// Window managers grab plain clicks too, but pass those on.
bool IsGrabbedButton(const Connection& x, const Stroke& press) {
  if ((press.state & (XCB_MOD_MASK_1 | XCB_MOD_MASK_4)) == 0) return false;
  const xcb_window_t frame = FrameOf(x, press.window);
  const xcb_void_cookie_t grab =
      xcb_grab_button_checked(x.get(), 0, frame, 0, XCB_GRAB_MODE_ASYNC, XCB_GRAB_MODE_ASYNC,
                              XCB_NONE, XCB_NONE, press.detail, press.state);
  xcb_ungrab_button(x.get(), press.detail, frame, press.state);
  return !x.Succeeded(grab);
}

}  // namespace

bool IsDesktopShortcut(const Connection& x, const Stroke& stroke, bool core_too) {
  if (!stroke.IsPress()) return false;
  if (!stroke.IsKey()) return core_too && IsGrabbedButton(x, stroke);
  return IsServerShortcut(stroke) || IsGrabbedFromAllDevices(x, stroke) ||
         (core_too && IsGrabbedFromCore(x, stroke));
}

}  // namespace backseat::x11

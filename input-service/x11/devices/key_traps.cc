#include "input-service/x11/devices/key_traps.h"

#include <xcb/xinput.h>

#include "input-service/x11/devices/virtual_seat.h"

namespace backseat::x11 {
namespace {

constexpr uint32_t kEveryKey = 0;
constexpr uint32_t kEveryModifier = XCB_INPUT_MODIFIER_MASK_ANY;

}  // namespace

void TrapKeys(const Connection& x, xcb_window_t window) {
  const uint32_t presses = XCB_INPUT_XI_EVENT_MASK_KEY_PRESS;
  const auto grab = xcb_input_xi_passive_grab_device(
      x.get(), XCB_CURRENT_TIME, window, XCB_NONE, kEveryKey, kPersonsKeyboard, 1, 1,
      XCB_INPUT_GRAB_TYPE_KEYCODE, XCB_INPUT_GRAB_MODE_22_SYNC, XCB_INPUT_GRAB_MODE_22_ASYNC,
      /*owner_events=*/0, &presses, &kEveryModifier);
  xcb_discard_reply(x.get(), grab.sequence);
}

void UntrapKeys(const Connection& x, xcb_window_t window) {
  xcb_input_xi_passive_ungrab_device(x.get(), window, kEveryKey, kPersonsKeyboard, 1,
                                     XCB_INPUT_GRAB_TYPE_KEYCODE, &kEveryModifier);
}

void ReleaseTrappedKeys(const Connection& x) {
  xcb_input_xi_allow_events(x.get(), XCB_CURRENT_TIME, kPersonsKeyboard,
                            XCB_INPUT_EVENT_MODE_REPLAY_DEVICE, 0, XCB_NONE);
  xcb_flush(x.get());
}

}  // namespace backseat::x11

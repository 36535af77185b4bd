#include "input-service/x11/devices/key_relay.h"

#include <xcb/xinput.h>

#include <utility>

#include "common/x11/property.h"
#include "input-service/x11/devices/virtual_seat.h"
#include "input-service/x11/devices/xtest_device.h"
#include "input-service/x11/screen_queries.h"
#include "input-service/x11/toolkit.h"

namespace backseat::x11 {
namespace {

void Resend(const Connection& x, const xcb_input_key_press_event_t& key) {
  const auto whole = [](xcb_input_fp1616_t value) { return static_cast<int16_t>(value / 0x10000); };
  xcb_key_press_event_t event{};
  event.response_type = key.event_type == XCB_INPUT_KEY_PRESS ? XCB_KEY_PRESS : XCB_KEY_RELEASE;
  event.detail = static_cast<xcb_keycode_t>(key.detail);
  event.time = key.time;
  event.root = key.root;
  event.event = key.event;
  event.root_x = whole(key.root_x);
  event.root_y = whole(key.root_y);
  event.event_x = whole(key.event_x);
  event.event_y = whole(key.event_y);
  event.state = static_cast<uint16_t>(key.mods.effective | (uint32_t{key.group.effective} << 13U));
  event.same_screen = 1;
  SendEvent(x, key.event, event);
}

}  // namespace

KeyRelay::KeyRelay(const Connection& x) : x_(x) {
  SelectInputEvents(x_, x_.root(), XCB_INPUT_DEVICE_ALL, XCB_INPUT_XI_EVENT_MASK_HIERARCHY);
  NoteDevices();
}

void KeyRelay::Handle(const xcb_generic_event_t& event) {
  if (event.response_type == XCB_GE_GENERIC) {
    HandleInput(event);
  } else if (event.response_type == XCB_MAP_NOTIFY) {
    if (reinterpret_cast<const xcb_map_notify_event_t&>(event).override_redirect == 0) {
      FindDeafWindows();
    }
  } else if (event.response_type == XCB_PROPERTY_NOTIFY) {
    const xcb_atom_t name = reinterpret_cast<const xcb_property_notify_event_t&>(event).atom;
    if (name == x_.Atom("_NET_CLIENT_LIST")) FindDeafWindows();
  }
}

void KeyRelay::HandleInput(const xcb_generic_event_t& event) {
  const auto& key = reinterpret_cast<const xcb_input_key_press_event_t&>(event);
  if (key.event_type == XCB_INPUT_HIERARCHY) {
    NoteDevices();
  } else if (const auto to = windows_.find(key.event); to != windows_.end() && to->second.deaf) {
    Resend(x_, key);
  }
}

void KeyRelay::NoteDevices() {
  devices_changed_ = SystemClock().Now();
  has_seats_ = !VirtualSeat::AllPointers(x_).empty();
  FindDeafWindows();
}

void KeyRelay::FindDeafWindows() {
  const std::map<xcb_window_t, Verdict> known = std::exchange(windows_, {});
  if (!has_seats_) return;
  for (const TopLevel& window : ScanTopLevels(x_)) {
    if (window.override_redirect || (!window.shown && window.frame == window.id)) continue;
    const auto old = known.find(window.id);
    const bool is_known = old != known.end() && old->second.process == window.process;
    const bool deaf = is_known ? old->second.deaf : IsDeaf(window);
    windows_[window.id] = {window.process, deaf};
    if (!deaf) continue;
    SelectInputEvents(x_, window.id, kPersonsKeyboard,
                      XCB_INPUT_XI_EVENT_MASK_KEY_PRESS | XCB_INPUT_XI_EVENT_MASK_KEY_RELEASE);
  }
}

// GTK and Qt name a client leader, and Chromium does not. So its file chooser, and an app that only
// embeds it, get no key twice.
bool KeyRelay::IsDeaf(const TopLevel& window) const {
  return !Property(x_, window.id, "WM_CLIENT_LEADER").exists() &&
         ToolkitOfProcess(window.process.pid) == Toolkit::kChromium;
}

}  // namespace backseat::x11

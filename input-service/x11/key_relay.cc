#include "input-service/x11/key_relay.h"

#include <xcb/xinput.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "common/x11/property.h"
#include "input-service/x11/process_toolkit.h"
#include "input-service/x11/screen_queries.h"
#include "input-service/x11/virtual_seat.h"
#include "input-service/x11/xtest_device.h"

namespace backseat::x11 {
namespace {

constexpr const char* kMarkerTitle = "Backseat key relay";
// An app crashes if a device is gone by the time that it hears of its arrival.
constexpr Duration kShortestSeatLife = std::chrono::seconds(1);

bool IsMarker(const TopLevel& window) { return window.ours && window.title == kMarkerTitle; }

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

KeyRelay::KeyRelay(std::unique_ptr<Connection> x)
    : x_(std::move(x)), marker_(CreateInputWindow(*x_)) {
  SetTitle(*x_, marker_, kMarkerTitle);
  const uint32_t changes = XCB_EVENT_MASK_SUBSTRUCTURE_NOTIFY | XCB_EVENT_MASK_PROPERTY_CHANGE;
  xcb_change_window_attributes(x_->get(), x_->root(), XCB_CW_EVENT_MASK, &changes);
  SelectInputEvents(*x_, x_->root(), XCB_INPUT_DEVICE_ALL, XCB_INPUT_XI_EVENT_MASK_HIERARCHY);
  has_seats_ = VirtualSeat::AnyExists(*x_);
  FindDeafWindows();
  thread_ = std::thread([this] { Run(); });
}

KeyRelay::~KeyRelay() {
  xcb_destroy_window(x_->get(), marker_);
  xcb_flush(x_->get());
  thread_.join();
  if (!has_seats_) return;
  std::this_thread::sleep_until(devices_changed_ + kShortestSeatLife);
  const ServerGrab alone(*x_);
  if (std::ranges::none_of(ScanTopLevels(*x_), IsMarker)) VirtualSeat::RemoveAll(*x_);
}

void KeyRelay::Run() {
  while (const Owned<xcb_generic_event_t> event{xcb_wait_for_event(x_->get())}) {
    if (event->response_type == XCB_GE_GENERIC) {
      HandleInput(*event);
    } else if (event->response_type == XCB_MAP_NOTIFY) {
      if (reinterpret_cast<const xcb_map_notify_event_t&>(*event).override_redirect == 0) {
        FindDeafWindows();
      }
    } else if (event->response_type == XCB_PROPERTY_NOTIFY) {
      const xcb_atom_t name = reinterpret_cast<const xcb_property_notify_event_t&>(*event).atom;
      if (name == x_->Atom("_NET_CLIENT_LIST")) FindDeafWindows();
    } else if (event->response_type == XCB_DESTROY_NOTIFY) {
      const xcb_window_t gone = reinterpret_cast<const xcb_destroy_notify_event_t&>(*event).window;
      if (gone == marker_) return;
      if (gone == elder_) FindDeafWindows();
    }
    xcb_flush(x_->get());
  }
  x_->ExitIfLost();
}

void KeyRelay::HandleInput(const xcb_generic_event_t& event) {
  const auto& key = reinterpret_cast<const xcb_input_key_press_event_t&>(event);
  if (key.event_type == XCB_INPUT_HIERARCHY) {
    devices_changed_ = SystemClock().Now();
    has_seats_ = VirtualSeat::AnyExists(*x_);
    FindDeafWindows();
  } else if (const auto to = windows_.find(key.event); to != windows_.end() && to->second.deaf) {
    Resend(*x_, key);
  }
}

void KeyRelay::FindDeafWindows() {
  const std::map<xcb_window_t, Verdict> known = std::exchange(windows_, {});
  if (!has_seats_) return;
  const std::vector<TopLevel> windows = ScanTopLevels(*x_);
  // Markers are never restacked, so the oldest is at the back.
  const auto back_to_front = std::views::reverse(windows);
  const auto oldest = std::ranges::find_if(back_to_front, IsMarker);
  elder_ = XCB_NONE;
  if (oldest != back_to_front.end() && oldest->id != marker_) {
    elder_ = oldest->id;
    return;
  }
  for (const TopLevel& window : windows) {
    if (window.override_redirect || (!window.shown && window.frame == window.id)) continue;
    const auto old = known.find(window.id);
    const bool is_known = old != known.end() && old->second.process == window.process;
    const bool deaf = is_known ? old->second.deaf : IsDeaf(window);
    windows_[window.id] = {window.process, deaf};
    if (!deaf) continue;
    SelectInputEvents(*x_, window.id, kPersonsKeyboard,
                      XCB_INPUT_XI_EVENT_MASK_KEY_PRESS | XCB_INPUT_XI_EVENT_MASK_KEY_RELEASE);
  }
  xcb_flush(x_->get());
}

// GTK and Qt name a client leader, and Chromium does not. So its file chooser, and an app that only
// embeds it, get no key twice.
bool KeyRelay::IsDeaf(const TopLevel& window) const {
  return !Property(*x_, window.id, "WM_CLIENT_LEADER").exists() &&
         ToolkitOfProcess(window.process.pid) == Toolkit::kChromium;
}

}  // namespace backseat::x11

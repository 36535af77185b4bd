#include "input-service/x11/focus/key_trap.h"

#include <xcb/xinput.h>

#include <algorithm>
#include <utility>

#include "input-service/x11/devices/virtual_seat.h"
#include "input-service/x11/devices/xtest_device.h"
#include "input-service/x11/screen_queries.h"
#include "spdlog/spdlog.h"

namespace backseat::x11 {
namespace {

constexpr uint32_t kEveryKey = 0;
constexpr uint32_t kEveryModifier = XCB_INPUT_MODIFIER_MASK_ANY;

void StopHearingOf(const Connection& x, xcb_window_t window) {
  const uint32_t no_events = 0;
  xcb_change_window_attributes(x.get(), window, XCB_CW_EVENT_MASK, &no_events);
}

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

KeyTrap::KeyTrap(const Connection& x, const Wakeup& reader, std::unique_ptr<Connection> listener)
    : x_(x),
      reader_(reader),
      listener_(std::move(listener)),
      listening_(*listener_, [this](const xcb_generic_event_t& event) { Handle(event); }) {
  const uint32_t changes = XCB_EVENT_MASK_SUBSTRUCTURE_NOTIFY;
  xcb_change_window_attributes(listener_->get(), listener_->root(), XCB_CW_EVENT_MASK, &changes);
  listener_->Sync();
}

void KeyTrap::Connect() {
  auto opened = OpenInputConnection();
  if (!opened.ok()) {
    spdlog::warn("a new window may get keys of the person's: {}", opened.status().ToString());
    return;
  }
  grabs_ = *std::move(opened);
  SetTitle(*grabs_, CreateInputWindow(*grabs_), kTitle);
  xcb_flush(grabs_->get());
}

int KeyTrap::fd() const {
  const std::scoped_lock lock(mutex_);
  return grabs_ ? xcb_get_file_descriptor(grabs_->get()) : -1;
}

KeyTrap::News KeyTrap::TakeNews() {
  const std::scoped_lock lock(mutex_);
  News news;
  if (!grabs_) return news;
  HandleEvents(*grabs_, [&](const auto& event) {
    news.key_trapped |= event.response_type == XCB_GE_GENERIC;
  });
  if (xcb_connection_has_error(grabs_->get()) == 0) return news;
  for (const xcb_window_t window : std::exchange(windows_, {})) StopHearingOf(x_, window);
  x_.Sync();
  grabs_.reset();
  return {.was_cut = true};
}

void KeyTrap::Set(const std::set<xcb_window_t>& windows, std::span<const TopLevel> scanned) {
  const std::scoped_lock lock(mutex_);
  if (!grabs_ && !windows.empty()) Connect();
  if (!grabs_) return;
  std::erase_if(windows_, [&](xcb_window_t window) {
    const bool missed = !windows.empty() && FindTopLevel(scanned, window) == nullptr;
    if (missed || windows.contains(window)) return false;
    UntrapKeys(*grabs_, window);
    StopHearingOf(x_, window);
    return true;
  });
  for (const xcb_window_t window : windows) Add(window);
  xcb_flush(grabs_->get());
  xcb_flush(x_.get());
}

bool KeyTrap::Has(xcb_window_t window) const {
  const std::scoped_lock lock(mutex_);
  return windows_.contains(window);
}

void KeyTrap::Release() {
  const std::scoped_lock lock(mutex_);
  if (!grabs_) return;
  ReleaseTrappedKeys(*grabs_);
  grabs_->Sync();
}

void KeyTrap::Handle(const xcb_generic_event_t& event) {
  const auto* created = As<xcb_create_notify_event_t>(event, XCB_CREATE_NOTIFY);
  if (created == nullptr) return;
  const xcb_window_t window = created->window;
  const std::scoped_lock lock(mutex_);
  const bool of_trapped_app = std::ranges::any_of(
      windows_, [&](xcb_window_t other) { return x_.ClientOf(other) == x_.ClientOf(window); });
  if (!of_trapped_app) return;
  // An earlier window with this id took its grab with it.
  windows_.erase(window);
  Add(window);
  reader_.Signal();
}

void KeyTrap::Add(xcb_window_t window) {
  if (!windows_.insert(window).second) return;
  TrapKeys(*grabs_, window);
  xcb_flush(grabs_->get());
  // Nothing else announces a grab, or that an app took the focus without the window manager.
  const uint32_t changes =
      XCB_EVENT_MASK_FOCUS_CHANGE | XCB_EVENT_MASK_ENTER_WINDOW | XCB_EVENT_MASK_LEAVE_WINDOW;
  xcb_change_window_attributes(x_.get(), window, XCB_CW_EVENT_MASK, &changes);
  xcb_flush(x_.get());
}

}  // namespace backseat::x11

#include "input-service/x11/routes/foreground_channel.h"

#include <algorithm>
#include <utility>

#include "common/x11/screen.h"
#include "common/x11/top_levels.h"
#include "input-service/dispatch/target_checks.h"
#include "input-service/x11/devices/real_keyboard.h"
#include "input-service/x11/devices/xtest_device.h"
#include "input-service/x11/routes/borrowed_seat.h"
#include "input-service/x11/screen_queries.h"
#include "input-service/x11/window_order.h"

namespace backseat::x11 {
namespace {

// Activation takes the window manager and the app a moment, and so does the end of a grab.
constexpr Duration kPatienceForReach = std::chrono::seconds(1);

// The mirror lets clicks through until the pointer has rested on it, so its bounds count, unless a
// window that takes the click lies over it.
bool IsOnOurs(const Connection& x, std::span<const TopLevel> windows, xcb_point_t point) {
  const auto ours = std::ranges::find_if(windows, [&](const TopLevel& window) {
    return window.ours && window.shown && !window.input_only &&
           window.bounds.Contains({1.0 * point.x, 1.0 * point.y});
  });
  return ours != windows.end() &&
         std::ranges::count(windows.begin(), ours, FrameAt(x, point), &TopLevel::frame) == 0;
}

std::optional<Halt> CheckNoPressOnOurs(const Connection& x, std::span<const Stroke> strokes) {
  std::vector<TopLevel> windows;
  for (const Stroke& stroke : strokes) {
    if (stroke.type != XCB_BUTTON_PRESS) continue;
    if (windows.empty()) windows = ScanTopLevels(x);
    if (IsOnOurs(x, windows, stroke.point)) return PressOnMirror();
  }
  return std::nullopt;
}

// Then raising the window does not cover the mirror, which follows a moment later.
bool CarriesTheMirror(const Connection& x, xcb_window_t window) {
  bool under_ours = false;
  for (const TopLevel& each : ScanTopLevels(x)) {
    if (each.id == window) return under_ours;
    if (each.shown && !each.input_only) under_ours = each.ours;
  }
  return false;
}

}  // namespace

std::optional<Halt> ForegroundChannel::Vet(const std::function<std::vector<Stroke>()>& strokes,
                                           const TargetState& /*state*/) {
  RETURN_IF_HALTED(CheckNotLocked(x_));
  const std::vector<Stroke> all = strokes();
  std::optional<Halt> on_ours = CheckNoPressOnOurs(x_, all);
  if (on_ours && (target_ == XCB_NONE || CarriesTheMirror(x_, target_))) return on_ours;
  if (AllOnMonitors(x_, all)) return std::nullopt;
  return Halt{v1::REASON_POINT_OUTSIDE,
              "a point is off every monitor, where the pointer cannot go; move the window, or use "
              "background delivery"};
}

void ForegroundChannel::Prepare(const TargetState& state) {
  // Activating a window closes its menu.
  if (target_ == XCB_NONE || (HasOpenMenu(state) && FocusedFrame(x_) == FrameOf(x_, target_)))
    return;
  Activate(x_, barriers_, target_);
}

// The core keymap becomes that of the device which sent last. This release is dropped, but makes
// it XTEST's, which is the one that our keys will be read by.
void ForegroundChannel::PrepareKeys() { FakeInput(x_, XCB_KEY_RELEASE, kNoKey); }

void ForegroundChannel::Seize() {
  turn_ = std::unique_lock(seat_.turn);
  grab_.emplace(*seat_.x);
  if (seat_.loan != nullptr) seat_.loan->BeginOwnInput();
}

void ForegroundChannel::LetGo() {
  if (seat_.loan != nullptr) seat_.loan->EndOwnInput();
  grab_.reset();
  if (seat_.loan == nullptr) SyncAndDropEvents(*seat_.x);
  turn_.unlock();
}

std::optional<Halt> ForegroundChannel::Begin(const Burst& burst, const HaltCheck& must_halt) {
  const bool keys = burst.strokes.front().IsKey();
  const Instant deadline = SystemClock().Now() + kPatienceForReach;
  bool asked = false;
  for (bool own_grab = false;;) {
    Seize();
    std::optional<Halt> halt = MapButtons(burst);
    if (OnlyReleases(burst.strokes)) break;
    // Under the grab, so that neither a locker nor the mirror can come between this and the press.
    if (std::optional<Halt> locked = CheckNotLocked(*seat_.x)) {
      LetGo();
      return locked;
    }
    if (!halt) halt = CheckNoPressOnOurs(*seat_.x, burst.strokes);
    if (!halt && target_ != XCB_NONE) {
      halt = keys ? CheckKeysReach(burst, own_grab) : CheckPointerReaches(burst);
    }
    if (!halt) break;
    const bool grabbed = keys && IsKeyboardGrabbed(*seat_.x, seat_.never_shown);
    LetGo();
    if (SystemClock().Now() > deadline) return halt;
    RETURN_IF_HALTED(SleepUnlessHalted(std::chrono::milliseconds(5), must_halt));
    // Once, since its key may go to another app.
    if (grabbed && !std::exchange(asked, true)) own_grab = HasOwnGrab();
  }
  approaches_from_.reset();
  if (QuirksOf(ToolkitOf(burst.state)).needs_approach && !HasButton(burst.down)) {
    approaches_from_ = burst.state.bounds.Center().x;
  }
  keyboard_.SetAside(/*locks_too=*/keys);
  return std::nullopt;
}

std::optional<Halt> ForegroundChannel::MapButtons(const Burst& burst) {
  const Connection& x = *seat_.x;
  Owned<xcb_get_pointer_mapping_reply_t> mapping;
  for (const Stroke& stroke : burst.strokes) {
    if (stroke.IsKey() || stroke.type == XCB_MOTION_NOTIFY) continue;
    if (!mapping)
      mapping = x.Await(xcb_get_pointer_mapping_reply, xcb_get_pointer_mapping(x.get()));
    const std::span<const uint8_t> map(xcb_get_pointer_mapping_map(mapping.get()),
                                       mapping->map_len);
    const auto found = std::ranges::find(map, stroke.detail);
    if (found == map.end()) {
      return Halt{v1::REASON_ACTION_UNAVAILABLE,
                  "the pointer's mapping has no such button; use another, or background delivery"};
    }
    buttons_[stroke.detail] = static_cast<uint8_t>(found - map.begin() + 1);
  }
  return std::nullopt;
}

std::optional<Halt> ForegroundChannel::CheckNotLocked(const Connection& x) const {
  const bool locked =
      seat_.savers.AnyIsActive() ||
      (IsKeyboardGrabbed(x, seat_.never_shown) &&
       (LockerHearsEveryKeyboard(x) || HasLockerWindow(ScanTopLevels(x), MonitorBounds(x))));
  return locked ? std::optional(ScreenLocked()) : std::nullopt;
}

// As a prompt for a password has.
bool ForegroundChannel::HasOwnGrab() {
  return RealKeysReachAppOf(x_, target_, [this] {
    Seize();
    FakeInput(*seat_.x, XCB_KEY_PRESS, kNoKey);
    FakeInput(*seat_.x, XCB_KEY_RELEASE, kNoKey);
    LetGo();
  });
}

// With a menu of the target's open, a grab is the target's.
std::optional<Halt> ForegroundChannel::CheckKeysReach(const Burst& burst, bool own_grab) const {
  const Connection& x = *seat_.x;
  const xcb_window_t focused = FocusedFrame(x);
  const bool has_focus =
      focused != XCB_NONE && (focused == FrameOf(x, target_) ||
                              std::ranges::count(burst.state.popups, focused, &Popup::id) > 0);
  // The app's grab may be for another of its windows.
  const bool grab_is_targets =
      HasOpenMenu(burst.state) || (own_grab && (has_focus || burst.state.app_windows.empty()));
  if (IsKeyboardGrabbed(x, seat_.never_shown) ? grab_is_targets : has_focus) return std::nullopt;
  return Halt{v1::REASON_FOCUS_CHANGED,
              "another window has the keyboard, so keys would go there; observe again"};
}

std::optional<Halt> ForegroundChannel::CheckPointerReaches(const Burst& burst) const {
  // The events go to the window that got the press.
  if (HasButton(burst.down)) return std::nullopt;
  const Connection& x = *seat_.x;
  const auto grab =
      x.Await(xcb_grab_pointer_reply,
              xcb_grab_pointer(x.get(), 0, seat_.never_shown, 0, XCB_GRAB_MODE_ASYNC,
                               XCB_GRAB_MODE_ASYNC, XCB_NONE, XCB_NONE, XCB_CURRENT_TIME));
  if (grab && grab->status == XCB_GRAB_STATUS_ALREADY_GRABBED && !HasOpenMenu(burst.state)) {
    return Halt{v1::REASON_FOCUS_CHANGED,
                "another window has the pointer, as in a drag or a menu; try again once it is "
                "free, or use background delivery"};
  }
  // Without a button down, a burst stays at one point.
  const Stroke& first = burst.strokes.front();
  if (IsOnOurs(x, ScanTopLevels(x), first.point)) return PressOnMirror();
  const xcb_window_t top = FrameAt(x, first.point);
  if (top != XCB_NONE && (top == FrameOf(x, first.window) ||
                          std::ranges::count(burst.state.popups, top, &Popup::id) > 0)) {
    return std::nullopt;
  }
  return Halt{v1::REASON_POINT_OUTSIDE,
              "another window stays on top of the point; use background delivery"};
}

void ForegroundChannel::MoveTo(xcb_point_t point) {
  if (seat_.loan != nullptr) seat_.loan->NoteOwnMove(point);
  FakeMotion(*seat_.x, point);
  pointer_ = point;
}

void ForegroundChannel::Send(const Stroke& stroke) {
  const Connection& x = *seat_.x;
  const auto state = static_cast<uint16_t>(stroke.IsRelease() ? stroke.state & ~stroke.sets
                                                              : stroke.state | stroke.sets);
  keyboard_.SetState(state);
  if (!stroke.text) resting_state_ = state;
  if (!stroke.IsKey() &&
      !(pointer_ && pointer_->x == stroke.point.x && pointer_->y == stroke.point.y)) {
    if (approaches_from_ && stroke.type == XCB_MOTION_NOTIFY) {
      const int step = stroke.point.x > *approaches_from_ ? -1 : 1;
      MoveTo({static_cast<int16_t>(stroke.point.x + step), stroke.point.y});
    }
    MoveTo(stroke.point);
  }
  // SetState has pressed or released a modifier key.
  if (stroke.type == XCB_MOTION_NOTIFY || stroke.sets != 0) return;
  const auto mapped = stroke.IsKey() ? buttons_.end() : buttons_.find(stroke.detail);
  FakeInput(x, stroke.type, mapped == buttons_.end() ? stroke.detail : mapped->second);
}

void ForegroundChannel::End(std::span<const Stroke> down) {
  if (down.empty()) resting_state_ = 0;
  keyboard_.PutBack(resting_state_);
  pointer_.reset();
  LetGo();
}

}  // namespace backseat::x11

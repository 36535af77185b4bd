#include "input-service/x11/routes/virtual_channel.h"

#include <algorithm>
#include <map>
#include <utility>

#include "common/x11/screen.h"
#include "common/x11/top_levels.h"
#include "input-service/x11/devices/shortcuts.h"
#include "input-service/x11/devices/xtest_device.h"
#include "input-service/x11/screen_queries.h"

namespace backseat::x11 {
namespace {

Halt OutOfReach() {
  return {v1::REASON_BACKGROUND_UNAVAILABLE,
          "this app takes only real input, which cannot reach a part of it that is off every "
          "monitor or in its shadow; pick another point, or move the window"};
}

std::optional<Halt> CheckNoLockerListens(const Connection& x) {
  if (!LockerHearsEveryKeyboard(x)) return std::nullopt;
  return Halt{v1::REASON_ACTION_UNAVAILABLE,
              "this app takes only real keys, which XScreenSaver's lock screen would read as its "
              "password; use set_value or insert_text, or wait until the person has unlocked it"};
}

}  // namespace

std::optional<Halt> VirtualChannel::Vet(const std::function<std::vector<Stroke>()>& strokes,
                                        const TargetState& state) {
  if (route_ == Route::kVirtualKeyboard) RETURN_IF_HALTED(CheckNoLockerListens(x_));
  const std::vector<Stroke> all = strokes();
  if (!AllOnMonitors(x_, all)) return OutOfReach();
  for (const Stroke& stroke : all) {
    if (IsDesktopShortcut(x_, stroke, MakesCoreEvents(state))) {
      return Halt{v1::REASON_BACKGROUND_UNAVAILABLE,
                  "this app takes only real keys, and this one is a shortcut of the desktop, which "
                  "would act on the person's window; use another key, or foreground delivery"};
    }
  }
  return std::nullopt;
}

// The window manager sees core events too, and would take a click for the person's.
bool VirtualChannel::MakesCoreEvents(const TargetState& state) const {
  return route_ == Route::kVirtualKeyboard && QuirksOf(ToolkitOf(state)).needs_core_events;
}

std::optional<Halt> VirtualChannel::Begin(const Burst& burst, const HaltCheck& must_halt) {
  if (burst.strokes.front().IsKey() && !OnlyReleases(burst.strokes)) {
    RETURN_IF_HALTED(CheckNoLockerListens(x_));
  }
  if (!seat_) {
    VirtualSeatPool& pool = MakesCoreEvents(burst.state) ? seats_.core_too : seats_.xinput_only;
    RETURN_IF_HALTED(pool.Take(x_.ClientOf(target_), must_halt, seat_));
  }
  grab_.emplace(seat_->x());
  holes_.emplace(seat_->x(), notes_);
  if (OpenHoles(burst) || OnlyReleases(burst.strokes)) {
    seat_->EndHover();
    return std::nullopt;
  }
  End(burst.down);
  return OutOfReach();
}

bool VirtualChannel::OpenHoles(const Burst& burst) {
  std::map<xcb_window_t, xcb_window_t> frames;
  const Stroke* previous = nullptr;
  for (const Stroke& stroke : burst.strokes) {
    if (stroke.IsKey()) return OpenHoleForKeys(burst.state);
    const Stroke* before = std::exchange(previous, &stroke);
    if (before != nullptr && before->point.x == stroke.point.x &&
        before->point.y == stroke.point.y) {
      continue;
    }
    const auto [frame, is_new] = frames.try_emplace(stroke.window);
    if (is_new) frame->second = FrameOf(seat_->x(), stroke.window);
    // With a button down, the events go to the window that got the press in any case.
    if (!holes_->Open(frame->second, stroke.point) && !HasButton(burst.down)) return false;
  }
  return true;
}

bool VirtualChannel::OpenHoleForKeys(const TargetState& state) {
  const xcb_window_t frame = FrameOf(seat_->x(), target_);
  return std::ranges::any_of(MonitorBounds(seat_->x()), [&](const DesktopRect& monitor) {
    const DesktopRect part = monitor.Intersection(state.bounds);
    if (part.empty()) return false;
    point_for_keys_ = {static_cast<int16_t>(part.Center().x),
                       static_cast<int16_t>(part.Center().y)};
    return holes_->Open(frame, point_for_keys_);
  });
}

void VirtualChannel::Send(const Stroke& stroke) {
  // A modifier that is locked, not pressed, cannot be left down or set off a shortcut.
  if (std::exchange(locked_, stroke.state) != stroke.state) {
    SetLocks(seat_->x(), seat_->keyboard(), static_cast<uint8_t>(locked_), 0);
  }
  hovered_ = stroke.type == XCB_MOTION_NOTIFY ? stroke.window : XCB_NONE;
  if (stroke.IsKey()) {
    SendKey(stroke);
    return;
  }
  MoveTo(stroke.point);
  if (stroke.type != XCB_MOTION_NOTIFY) FakeInput(seat_->x(), stroke.type, stroke.detail);
}

void VirtualChannel::SendKey(const Stroke& stroke) {
  MoveTo(point_for_keys_);
  if (stroke.text) {
    // Held modifiers come back as locks, on the strokes that they apply to.
    for (const xcb_keycode_t keycode : std::exchange(modifier_keys_down_, {})) {
      FakeInput(seat_->x(), XCB_KEY_RELEASE, keycode);
    }
  }
  FakeInput(seat_->x(), stroke.type, stroke.detail);
  std::erase(modifier_keys_down_, stroke.detail);
  if (stroke.sets != 0 && stroke.IsPress()) modifier_keys_down_.push_back(stroke.detail);
}

void VirtualChannel::MoveTo(xcb_point_t point) {
  if (pointer_ && pointer_->x == point.x && pointer_->y == point.y) return;
  seat_->MoveTo(point);
  pointer_ = point;
}

void VirtualChannel::End(std::span<const Stroke> down) {
  const Connection& x = seat_->x();
  // Also undoes what a Caps Lock key did.
  SetLocks(x, seat_->keyboard(), 0, 0);
  locked_ = 0;
  if (HasButton(down)) {
    seat_->Conceal();
  } else {
    if (hovered_ == XCB_NONE) {
      seat_->Park();
    } else {
      seat_->ParkHovering(hovered_);
    }
    pointer_.reset();
  }
  hovered_ = XCB_NONE;
  holes_.reset();
  grab_.reset();
  SyncAndDropEvents(x);
  if (down.empty()) seat_.reset();
}

}  // namespace backseat::x11

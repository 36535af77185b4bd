#include "input-service/dispatch/target_checks.h"

#include <algorithm>

#include "common/model/action_traits.h"
#include "common/model/app_filter.h"

namespace backseat {

std::optional<Halt> CheckPresent(const std::optional<TargetState>& now) {
  if (!now) return Halt{v1::REASON_WINDOW_GONE, "the target is gone; list the windows again"};
  if (!now->shown) {
    return Halt{v1::REASON_WINDOW_GONE,
                "the window was closed, minimized or left on another workspace; list the windows "
                "again"};
  }
  if (now->shows_denied) {
    return Halt{v1::REASON_POLICY_DENIED,
                "the console, a password manager or an authentication prompt is on the screen, and "
                "input to a display could reach it; act on a window, or wait until it is gone. The "
                "desktop's owner can name such an app in the policy's allow_apps"};
  }
  return std::nullopt;
}

std::optional<Halt> CheckInPlace(const ipc::v1::Target& observed, const TargetState& now) {
  const v1::Rect& bounds =
      observed.has_window() ? observed.window().bounds() : observed.display().bounds();
  if (DesktopRect::From(bounds) == now.bounds) return std::nullopt;
  return Halt{v1::REASON_WINDOW_MOVED,
              "the target was moved or resized after the observation; observe it again"};
}

std::optional<Halt> CheckPoints(const v1::Action& action, const PointMap& to_desktop,
                                const TargetState& now) {
  std::vector<ImagePoint> points = PointsOf(action);
  if (!action.drag().drop_observation_id().empty()) points.pop_back();
  for (const ImagePoint named : points) {
    const DesktopPoint point = to_desktop(named.ToProto());
    const auto holds_point = [&](const Popup& popup) { return popup.bounds.Contains(point); };
    if (!now.bounds.Contains(point) && std::ranges::none_of(now.popups, holds_point)) {
      return Halt{v1::REASON_POINT_OUTSIDE,
                  "a point is on no part of the window or its open popups; observe again, and "
                  "pick a point on the window"};
    }
  }
  return std::nullopt;
}

bool ShowsDenied(const ipc::v1::Target& display, std::span<const WindowFacts> windows) {
  // Any page can take the console's title, and then a person must be able to close it.
  if (display.for_person() && !display.has_apps()) return false;
  ipc::v1::DesktopFacts desktop;
  desktop.mutable_windows()->Add(windows.begin(), windows.end());
  return !(display.has_apps() ? AppFilter::From(display.apps()) : AppFilter())
              .AllowsWholeScreen(desktop);
}

Halt AppHangs() {
  return {v1::REASON_APP_UNRESPONSIVE,
          "the app is stopped or hung, and reads no input; try again once it responds"};
}

Halt ScreenLocked() {
  return {v1::REASON_ACTION_UNAVAILABLE,
          "the screen is locked, and real input would go to the lock screen; use background "
          "delivery on a window, or wait until the person has unlocked it"};
}

Halt PressOnMirror() {
  return {v1::REASON_POINT_OUTSIDE,
          "the point is on Backseat's mirror, which is the person's alone; act on the window under "
          "it, with background delivery"};
}

}  // namespace backseat

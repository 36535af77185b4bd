#include "input-service/commands/window_control.h"

#include <cmath>

#include "input-service/commands/read_back.h"

namespace backseat {
namespace {

constexpr const char* kWindowRoute = "window_manager";
// Bounds that have changed, but not to what was asked, are final once they stand for this long.
constexpr Duration kBoundsStand = std::chrono::milliseconds(100);

DesktopPoint OriginOf(const v1::MoveWindow& move) {
  return {std::round(move.origin().x()), std::round(move.origin().y())};
}

std::optional<Halt> AskFor(WindowControl& control, const WindowFacts& now,
                           const v1::Action& action) {
  switch (action.kind_case()) {
    case v1::Action::kMoveWindow:
      return control.Move(now.window(), OriginOf(action.move_window()));
    case v1::Action::kResizeWindow:
      return control.Resize(now.window(), std::round(action.resize_window().width()),
                            std::round(action.resize_window().height()));
    case v1::Action::kMinimizeWindow:
      return control.Minimize(now.window());
    case v1::Action::kFocusWindow:
      return control.Focus(now.window());
    case v1::Action::kCloseWindow:
      return control.Close(now.window());
    default:
      if (now.on_screen()) return std::nullopt;
      if (now.minimized()) return control.Restore(now.window());
      return Halt{
          v1::REASON_ACTION_UNAVAILABLE,
          "the window is not minimized: it is on another workspace; a person must bring it here"};
  }
}

// `now` is null once the window has closed.
bool IsAsAsked(const WindowFacts* now, const v1::Action& action) {
  if (now == nullptr) return action.has_close_window();
  const v1::Rect& bounds = now->window().bounds();
  switch (action.kind_case()) {
    case v1::Action::kMoveWindow:
      return bounds.x() == OriginOf(action.move_window()).x &&
             bounds.y() == OriginOf(action.move_window()).y;
    case v1::Action::kResizeWindow:
      return bounds.width() == std::round(action.resize_window().width()) &&
             bounds.height() == std::round(action.resize_window().height());
    case v1::Action::kMinimizeWindow:
      return now->minimized();
    case v1::Action::kFocusWindow:
      return now->focused();
    case v1::Action::kCloseWindow:
      return false;
    default:
      return now->on_screen();
  }
}

}  // namespace

std::optional<Halt> CloseMainWindows(WindowControl& control,
                                     const std::vector<v1::Window>& windows) {
  std::optional<Halt> halt = Halt{v1::REASON_WINDOW_GONE, "the app has no window left to close"};
  for (const v1::Window& window : windows) {
    if (std::ranges::count(windows, window.owner_id(), &v1::Window::id) > 0) continue;
    std::optional<Halt> refused = control.Close(window);
    if (halt) halt = std::move(refused);
  }
  return halt;
}

StepOutcome CommandWindow(WindowControl& control, const v1::Window& window,
                          const v1::Action& action, Duration patience, const HaltCheck& must_halt) {
  const std::vector<WindowFacts> before = control.List();
  const WindowFacts* now = FindWindow(before, window);
  if (now == nullptr) {
    return NotAsked({v1::REASON_WINDOW_GONE,
                     "the window has closed, or is a menu or a panel; list the windows again"});
  }
  if (std::optional<Halt> halt = must_halt()) return NotAsked(*std::move(halt));
  StepOutcome step = Asked(kWindowRoute, AskFor(control, *now, action));
  if (step.halt) return step;

  DesktopRect bounds = DesktopRect::From(now->window().bounds());
  std::optional<Instant> changed_at;
  std::vector<WindowFacts> after;
  AwaitEffect(patience, must_halt, [&] {
    after = control.List();
    now = FindWindow(after, window);
    if (now == nullptr || IsAsAsked(now, action)) return true;
    if (action.has_close_window()) {
      return FindOpened(before, after, [&](int32_t pid) { return pid == window.pid(); }) != nullptr;
    }
    if (!action.has_move_window() && !action.has_resize_window()) return false;
    const DesktopRect latest = DesktopRect::From(now->window().bounds());
    if (std::exchange(bounds, latest) != latest) changed_at = SystemClock().Now();
    return changed_at && SystemClock().Now() - *changed_at >= kBoundsStand;
  });

  if (changed_at) step.result.set_evidence(v1::EVIDENCE_WINDOW_CHANGED);
  if (IsAsAsked(now, action)) step.result.set_evidence(v1::EVIDENCE_VERIFIED);
  if (now != nullptr) {
    *step.result.mutable_window() = now->window();
    if (!now->on_screen()) {
      step.result.mutable_window()->set_hidden_reason(v1::HIDDEN_REASON_OFF_SCREEN);
      // It may still be on its way to the taskbar.
      *step.result.mutable_window()->mutable_bounds() = bounds.ToProto();
    }
  }
  return step;
}

}  // namespace backseat

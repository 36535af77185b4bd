#include "input-service/key_place.h"

#include <utility>

#include "common/action_traits.h"
#include "input-service/target_checks.h"

namespace backseat {

std::optional<Halt> KeyPlace::BeforeStep(const v1::Action& action) {
  if (action.has_move() || std::exchange(focus_may_have_moved_, true) || !GoesToFocus(action)) {
    return std::nullopt;
  }
  const ipc::v1::Focus& observed = request_.focus();
  if (on_display()) return CheckKeyboardIsWith(observed.window_id());
  if (!observed.has_control()) return std::nullopt;
  return elements_.CheckFocus(request_.target().window(), observed);
}

std::optional<Halt> KeyPlace::BeginKeys(const v1::Action& /*keys*/) {
  if (on_display()) keyboard_window_ = system_.FocusedWindow();
  return must_halt_();
}

size_t KeyPlace::BurstLength(std::span<const Event> rest) const { return rest.size(); }

std::optional<Halt> KeyPlace::BetweenBursts(bool may_have_opened_window) {
  if (may_have_opened_window) system_.AwaitNewWindows();
  if (on_display()) return CheckKeyboardIsWith(keyboard_window_);
  const std::optional<TargetState> now = system_.Look(request_.target());
  RETURN_IF_HALTED(CheckPresent(now));
  if (!now || !now->blocked) return std::nullopt;
  return Halt{v1::REASON_FOCUS_CHANGED,
              "a modal dialog has opened over the window; observe the dialog"};
}

void KeyPlace::EndKeys(StepOutcome& step) {
  step.result.set_focus_unchecked(!on_display() && !request_.focus().has_control());
}

std::optional<Halt> KeyPlace::CheckKeyboardIsWith(uint64_t window) {
  if (system_.FocusedWindow() == window) return std::nullopt;
  return Halt{v1::REASON_FOCUS_CHANGED, "the keyboard went to another window; observe again"};
}

}  // namespace backseat

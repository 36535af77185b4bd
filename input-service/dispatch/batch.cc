#include "input-service/dispatch/batch.h"

#include <algorithm>
#include <array>
#include <utility>

#include "common/model/action_traits.h"
#include "input-service/dispatch/keys/focus_moves.h"
#include "input-service/dispatch/keys/key_place.h"
#include "input-service/dispatch/step_sender.h"
#include "input-service/dispatch/target_checks.h"
#include "input-service/elements/tree_reader.h"

namespace backseat {
namespace {

constexpr Duration kPatienceForFocus = std::chrono::milliseconds(300);

Halt NeedsEvents() {
  return {v1::REASON_ACTION_UNAVAILABLE,
          "an action needs pointer or key events, and the session is accessibility_only; use an "
          "element's own actions, or another session"};
}

// The middle of the whole unit that holds the point, so that every later test of it agrees.
DesktopPoint Snap(DesktopPoint point) { return {UnitAt(point.x) + 0.5, UnitAt(point.y) + 0.5}; }

// Whether the action is carried by pointer or key events, and by nothing else.
bool IsEvents(const v1::Action& action) {
  return !PointsOf(action).empty() || GoesToFocus(action) || action.has_button_up();
}

// Whether the action of this index presses something that no later one releases.
bool LeavesDown(const ipc::v1::Batch& request, int index) {
  const v1::Action& action = request.actions(index);
  if (!action.has_button_down() && !action.has_key_down()) return false;
  return std::none_of(request.actions().begin() + index, request.actions().end(),
                      [&](const v1::Action& later) {
                        return action.has_key_down() ? later.has_key_up() : later.has_button_up();
                      });
}

// Whether it could select, copy or drag a field's text.
bool MayTakeText(const v1::Action& action) {
  const v1::Click& click = action.click();
  if (action.has_click())
    return click.button() > v1::BUTTON_LEFT || click.count() > 1 || !click.modifiers().empty();
  if (const absl::StatusOr<Chord> chord = ParseChord(action.press_key().chord()); chord.ok())
    return !chord->modifiers.empty();
  return action.has_key_down() || action.has_button_down() || action.has_drag() ||
         action.has_select_text() || action.has_select_menu() || action.has_show_context_menu();
}

// Keys of which no more is known than that they will be sent: text, or those like this chord.
v1::Action SomeKeys(const char* chord = nullptr) {
  v1::Action keys;
  if (chord == nullptr) {
    keys.mutable_type_text()->set_text(" ");
  } else {
    keys.mutable_press_key()->set_chord(chord);
  }
  return keys;
}

StepEnd EndOf(const v1::Action& action, const StepOutcome& step) {
  if (step.sent == Sent::kNothing) return StepEnd::kNotSent;
  if (step.unread || (step.halt && step.halt->reason == v1::REASON_APP_UNRESPONSIVE)) {
    return StepEnd::kUnread;
  }
  // An app may take an element's action now, and run it a moment later.
  const bool was_read = step.result.evidence() >= v1::EVIDENCE_RECEIVED && !NeedsTree(action);
  return was_read ? StepEnd::kRead : StepEnd::kSent;
}

class BatchRun final : public StepContext {
 public:
  BatchRun(const ipc::v1::Batch& request, const BatchTools& tools)
      : request_(request), tools_(tools) {}

  ipc::v1::BatchReport Run() {
    if (const std::optional<Halt> halt = CheckWholeBatch()) return Refusal(*halt);
    ipc::v1::BatchReport response;
    response.set_outcome(v1::OUTCOME_COMPLETED);
    for (int index = 0; index < request_.actions_size(); ++index) {
      StepOutcome step = RunStep(index);
      tools_.commands.EndStep(request_, EndOf(request_.actions(index), step));
      sent_ = sent_ || step.sent != Sent::kNothing;
      if (step.halt && !sent_) return Refusal(*step.halt);
      if (!step.halt || step.sent != Sent::kNothing) *response.add_steps() = std::move(step.result);
      if (step.halt) {
        response.set_outcome(step.sent == Sent::kPerhaps ? v1::OUTCOME_UNKNOWN
                                                         : v1::OUTCOME_PARTIAL);
        response.set_reason(step.halt->reason);
        response.set_message(step.halt->message);
        response.set_ended_between_steps(step.sent == Sent::kNothing);
        break;
      }
    }
    return response;
  }

  std::optional<Halt> MustHalt() override { return must_halt_(); }

  bool FollowsInput() const override { return sent_; }

  const ipc::v1::Node* Observed(const std::string& id) const override {
    for (const ipc::v1::Node& node : request_.elements()) {
      if (node.element().id() == id) return &node;
    }
    return nullptr;
  }

  std::optional<Halt> PrepareWindow() override {
    RETURN_IF_HALTED(recheck_.BeforeFocus(/*waited=*/false));
    RETURN_IF_HALTED(sender_.PrepareForCall());
    RETURN_IF_HALTED(recheck_.AfterFocus());
    tools_.clear_the_way();
    return std::nullopt;
  }

  std::optional<Halt> VetTyping() override {
    StepSender::Course course;
    return sender_.Plan(SomeKeys(), DesktopPoint::From, course);
  }

  StepOutcome SendEvents(const v1::Action& action) override {
    StepOutcome step;
    step.halt = Look();
    if (!step.halt) {
      step.halt = Deliver(
          action, [](const v1::Point& point) { return Snap(DesktopPoint::From(point)); }, step);
    }
    return step;
  }

 private:
  bool on_display() const { return request_.target().has_display(); }

  std::optional<Halt> Look() {
    std::optional<TargetState> now = system_.Look(request_.target());
    RETURN_IF_HALTED(CheckPresent(now));
    state_ = std::move(now).value_or(TargetState{});
    return std::nullopt;
  }

  // The last point of a drag to another window is in that window's image.
  PointMap FromImage(const v1::Action& action) const {
    const auto drop = request_.drop_targets().find(action.drag().drop_observation_id());
    const bool drops = drop != request_.drop_targets().end();
    const v1::Point* last = drops ? &*action.drag().path().rbegin() : nullptr;
    const v1::CaptureFrame* other = drops ? &drop->second.frame() : nullptr;
    return [this, last, other](const v1::Point& point) {
      return Snap(ToDesktop(ImagePoint::From(point), &point == last ? *other : request_.frame()));
    };
  }

  std::optional<Halt> CheckWholeBatch() {
    RETURN_IF_HALTED(must_halt_());
    if (!NeedsLease(request_.actions(0))) return std::nullopt;
    RETURN_IF_HALTED(Look());
    RETURN_IF_HALTED(CheckInPlace(request_.target(), state_));
    for (const v1::Action& action : request_.actions()) {
      if (IsEvents(action) && request_.accessibility_only()) return NeedsEvents();
      RETURN_IF_HALTED(CheckPoints(action, FromImage(action), state_));
    }
    if (on_display() && request_.delivery() == v1::DELIVERY_BACKGROUND) {
      return Halt{v1::REASON_BACKGROUND_UNAVAILABLE,
                  "a display takes only the real pointer and keyboard; use auto or foreground "
                  "delivery, or observe a window"};
    }
    if (request_.needs_field() && FindKeyTaker() == KeyTaker::kOtherOrUnknown) {
      return Halt{
          v1::REASON_FOCUS_CHANGED,
          "a dialog has opened, and its focus is in no field; use a locator there, or first "
          "wait_for its window_appears"};
    }
    bool borrows = false;
    for (int index = 0; index < request_.actions_size(); ++index) {
      const v1::Action& action = request_.actions(index);
      if (!IsEvents(action)) continue;
      StepSender::Course course;
      RETURN_IF_HALTED(action.has_paste() ? sender_.Plan(SomeKeys(state_.quirks.chord_like_paste),
                                                         DesktopPoint::From, course)
                                          : sender_.Plan(action, FromImage(action), course));
      borrows |= course.route == Route::kForeground && !KeepsSeat(request_);
      if (borrows && LeavesDown(request_, index)) {
        return Halt{v1::REASON_BACKGROUND_UNAVAILABLE,
                    "borrowed devices go back to the person with nothing down; release it in the "
                    "same batch, or use foreground delivery"};
      }
    }
    return std::nullopt;
  }

  std::optional<Halt> CheckNoDialog(bool keys) const {
    if (!state_.blocked) return std::nullopt;
    return Halt{keys && sent_ ? v1::REASON_FOCUS_CHANGED : v1::REASON_BLOCKED_BY_DIALOG,
                "a modal dialog has opened over the window; observe the dialog"};
  }

  std::optional<Halt> CheckBeforeStep(const v1::Action& action) {
    RETURN_IF_HALTED(must_halt_());
    if (action.has_wait() || !NeedsLease(action)) return std::nullopt;
    // The first step goes by the look that the whole batch was checked with.
    if (&action != &request_.actions(0)) {
      if (sent_) system_.AwaitNewWindows();
      RETURN_IF_HALTED(Look());
      RETURN_IF_HALTED(CheckInPlace(expected_, state_));
    }
    if (CommandsWindow(action)) return sent_ ? CheckNoDialog(/*keys=*/false) : std::nullopt;
    const bool releases = action.has_key_up() || action.has_button_up();
    if (sent_ && !releases) RETURN_IF_HALTED(CheckNoDialog(GoesToFocus(action)));
    const ipc::v1::Target& target = request_.target();
    if (MayTakeText(action) && !target.for_person() &&
        tools_.elements.ShowsSecret(target.window())) {
      return Halt{
          v1::REASON_POLICY_DENIED,
          "the window shows a stored secret in the clear, and this could copy it; hide it first"};
    }
    return keys_.BeforeStep(action);
  }

  KeyTaker FindKeyTaker() {
    if (on_display()) return KeyTaker::kOtherOrUnknown;
    if (state_.quirks.is_bare_text) return KeyTaker::kEditor;
    const v1::Window& window = request_.target().window();
    const std::unique_ptr<FocusReader> reader = tools_.elements.FollowFocus(window);
    // An app names its focus only in a window that it takes for focused.
    if (!reader || PrepareWindow()) return KeyTaker::kOtherOrUnknown;
    system_.AwaitRest(window, kPatienceForFocus, must_halt_);
    const std::optional<Control> focus =
        reader->Find(request_.focus().control().handle(), kTreeTime).value_or(std::nullopt);
    if (!focus || !TakesText(focus->facts)) return KeyTaker::kOtherOrUnknown;
    const bool has_lines = focus->facts.Is(State::kMultiline) || focus->facts.role == "terminal";
    return has_lines ? KeyTaker::kEditor : KeyTaker::kField;
  }

  std::optional<Halt> ShieldClipboard(const v1::Action& action) {
    const auto has_popup = [](const TargetState& state) {
      return !state.popups.empty() || state.menu_elsewhere;
    };
    const bool may_be_stale = sent_ && (PressesOrTypes(action) || action.has_button_up());
    KeyContext context{
        .popup_open =
            has_popup(may_be_stale ? system_.Look(request_.target()).value_or(state_) : state_),
        .key_held = tools_.held_input.HoldsKey(),
        .find_taker = [this] { return FindKeyTaker(); }};
    if (!on_display() && state_.quirks.has_selection_item) {
      context.read_tree = [this] {
        ipc::v1::InspectRequest whole;
        *whole.mutable_target() = expected_;
        whole.set_tree(true);
        return tools_.elements.Inspect(whole).tree();
      };
    }
    return tools_.commands.ShieldClipboard(request_, action, context, must_halt_);
  }

  StepOutcome RunStep(int index) {
    const v1::Action& action = request_.actions(index);
    recheck_.EnterStep(index);
    StepOutcome step;
    step.halt = ShieldClipboard(action);
    if (!step.halt) step.halt = CheckBeforeStep(action);
    if (step.halt) return step;
    if (IsCommand(action)) {
      if (CommandsWindow(action)) tools_.clear_the_way();
      step = tools_.commands.Perform(request_, index, *this);
      if (CommandsWindow(action) && step.result.has_window()) {
        *expected_.mutable_window() = step.result.window();
      }
      return step;
    }
    if (NeedsTree(action)) {
      return tools_.elements.Perform(request_.target().window(), action,
                                     Observed(ElementIdOf(action).value_or("")), *this);
    }
    step.halt = action.has_wait() ? SleepUnlessHalted(PauseOf(action), must_halt_)
                                  : Deliver(action, FromImage(action), step);
    return step;
  }

  std::optional<Halt> Deliver(const v1::Action& action, const PointMap& to_desktop,
                              StepOutcome& step) {
    if (request_.accessibility_only()) return NeedsEvents();
    RETURN_IF_HALTED(CheckPoints(action, to_desktop, state_));
    StepSender::Course course;
    RETURN_IF_HALTED(sender_.Plan(action, to_desktop, course));
    if (course.events.size() == 1 && tools_.held_input.IsIdle(course.events.front()))
      return std::nullopt;
    bool waited = false;
    RETURN_IF_HALTED(sender_.AwaitStart(course, waited));
    if (waited) {
      RETURN_IF_HALTED(ShieldClipboard(action));
      RETURN_IF_HALTED(Look());
      RETURN_IF_HALTED(CheckInPlace(expected_, state_));
      RETURN_IF_HALTED(CheckPoints(action, to_desktop, state_));
      RETURN_IF_HALTED(CheckNoDialog(GoesToFocus(action)));
    }
    RETURN_IF_HALTED(recheck_.BeforeFocus(waited));
    RETURN_IF_HALTED(sender_.PrepareFor(action, course));
    RETURN_IF_HALTED(recheck_.AfterFocus());
    if (PressesOrTypes(action)) recheck_.Close();
    std::optional<Halt> halt = sender_.Send(action, course, step);
    sent_ = sent_ || step.sent != Sent::kNothing;
    return halt;
  }

  const ipc::v1::Batch& request_;
  const BatchTools& tools_;
  WindowSystem& system_ = tools_.system;
  const HaltCheck& must_halt_ = tools_.must_halt;
  // As observed, or as the batch has moved it since.
  ipc::v1::Target expected_ = request_.target();
  TargetState state_;
  bool sent_ = false;
  ContentRecheck recheck_{request_, SystemClock(), tools_.ask_guard};
  KeyPlace keys_{request_, system_, tools_.elements, must_halt_};
  StepSender sender_{request_, tools_, keys_, state_};
};

}  // namespace

ipc::v1::BatchReport RunBatch(const ipc::v1::Batch& request, const BatchTools& tools) {
  return BatchRun(request, tools).Run();
}

ipc::v1::BatchReport Refusal(const Halt& halt) {
  ipc::v1::BatchReport response;
  response.set_outcome(v1::OUTCOME_REFUSED);
  response.set_reason(halt.reason);
  response.set_message(halt.message);
  response.set_element_not_ready(halt.element_not_ready);
  return response;
}

}  // namespace backseat

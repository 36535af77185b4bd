#include "input-service/batch.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/action_traits.h"
#include "input-service/key_place.h"
#include "input-service/planner.h"
#include "input-service/target_checks.h"

namespace backseat {
namespace {

// The app reads each burst before it gets the next, so a cancel leaves little on its way.
constexpr size_t kLongestBurst = 48;
// An app that reads nothing for this long is hung.
constexpr Duration kPatience = std::chrono::seconds(3);
// With all of a step sent only its evidence is at stake, and the app may well be at work on it.
constexpr Duration kPatienceForEvidence = std::chrono::seconds(1);

Halt Unresponsive() {
  return {v1::REASON_APP_UNRESPONSIVE,
          "the app is stopped or hung, and reads no input; try again once it responds"};
}

Halt NeedsEvents() {
  return {v1::REASON_ACTION_UNAVAILABLE,
          "an action needs pointer or key events, and the session is accessibility_only; use an "
          "element's own actions, or another session"};
}

Halt Malformed(const absl::Status& status) {
  return {v1::REASON_ACTION_UNAVAILABLE, absl::StrCat("an action ", status.message())};
}

// The middle of the whole unit that holds the point, so that every later test of it agrees.
DesktopPoint Snap(DesktopPoint point) { return {UnitAt(point.x) + 0.5, UnitAt(point.y) + 0.5}; }

class Batch final : public StepContext {
 public:
  Batch(const ipc::v1::DispatchRequest& request, WindowSystem& system, Elements& elements,
        Commands& commands, Hand& hand, const HaltCheck& must_halt)
      : request_(request),
        system_(system),
        elements_(elements),
        commands_(commands),
        hand_(hand),
        must_halt_(must_halt),
        from_image_([&request](const v1::Point& point) {
          return Snap(ToDesktop(ImagePoint::From(point), request.frame()));
        }) {}

  ipc::v1::DispatchResponse Run() {
    if (const std::optional<Halt> halt = CheckWholeBatch()) return Refusal(*halt);
    ipc::v1::DispatchResponse response;
    response.set_outcome(v1::OUTCOME_COMPLETED);
    for (int index = 0; index < request_.actions_size(); ++index) {
      StepOutcome step = RunStep(index);
      sent_ = sent_ || step.sent != Sent::kNothing;
      if (step.halt && !sent_) return Refusal(*step.halt);
      if (!step.halt || step.sent != Sent::kNothing) *response.add_steps() = std::move(step.result);
      if (step.halt) {
        response.set_outcome(step.sent == Sent::kPerhaps ? v1::OUTCOME_UNKNOWN
                                                         : v1::OUTCOME_PARTIAL);
        response.set_reason(step.halt->reason);
        response.set_message(step.halt->message);
        break;
      }
    }
    return response;
  }

  std::optional<Halt> MustHalt() override { return must_halt_(); }

  bool FollowsInput() const override { return sent_; }

  std::optional<Halt> PrepareWindow() override {
    return Prepare(ChooseRoute(request_.delivery(), state_.toolkit, v1::Action()));
  }

  std::optional<Halt> VetTyping() override {
    v1::Action typing;
    typing.mutable_type_text();
    if (RouteFor(typing) != Route::kPidEvent) return std::nullopt;
    // This route carries any text or none, so one character tells.
    const Event tap{.kind = Event::Kind::kKeyTap, .key = U' '};
    return hand_.sink(Route::kPidEvent).Vet({&tap, 1}, state_);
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

  Route RouteFor(const v1::Action& action) const {
    return hand_.RouteOfHeld(action).value_or(
        ChooseRoute(request_.delivery(), state_.toolkit, action));
  }

  absl::StatusOr<std::vector<Event>> Plan(const v1::Action& action, const PointMap& to_desktop) {
    return PlanEvents(action, RouteFor(action), to_desktop,
                      hand_.pointer().value_or(state_.bounds.Center()));
  }

  std::optional<Halt> CheckWholeBatch() {
    RETURN_IF_HALTED(must_halt_());
    if (!NeedsLease(request_.actions(0))) return std::nullopt;
    RETURN_IF_HALTED(Look());
    RETURN_IF_HALTED(CheckInPlace(request_.target(), state_));
    for (const v1::Action& action : request_.actions()) {
      const bool is_events =
          !PointsOf(action).empty() || GoesToFocus(action) || action.has_button_up();
      if (is_events && request_.accessibility_only()) return NeedsEvents();
      RETURN_IF_HALTED(CheckPoints(action, from_image_, state_));
    }
    if (on_display() && request_.delivery() != v1::DELIVERY_FOREGROUND) {
      return Halt{v1::REASON_BACKGROUND_UNAVAILABLE,
                  "a display takes only foreground input; use foreground delivery, or observe a "
                  "window"};
    }
    for (const v1::Action& action : request_.actions()) {
      if (action.has_type_text()) RETURN_IF_HALTED(VetTyping());
      if (NeedsTree(action) || IsCommand(action) || action.has_wait() || action.has_type_text())
        continue;
      const auto events = Plan(action, from_image_);
      if (!events.ok()) return Malformed(events.status());
      RETURN_IF_HALTED(hand_.sink(RouteFor(action)).Vet(*events, state_));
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
    return keys_.BeforeStep(action);
  }

  StepOutcome RunStep(int index) {
    const v1::Action& action = request_.actions(index);
    StepOutcome step;
    step.halt = CheckBeforeStep(action);
    if (step.halt) return step;
    if (IsCommand(action)) {
      step = commands_.Perform(request_, index, *this);
      if (CommandsWindow(action) && step.result.has_window()) {
        *expected_.mutable_window() = step.result.window();
      }
      return step;
    }
    if (NeedsTree(action)) {
      return elements_.Perform(request_.target().window(), action, ObservedElement(action), *this);
    }
    step.halt = action.has_wait() ? SleepUnlessHalted(PauseOf(action), must_halt_)
                                  : Deliver(action, from_image_, step);
    return step;
  }

  const ipc::v1::Node* ObservedElement(const v1::Action& action) const {
    const std::optional<std::string> id = ElementIdOf(action);
    for (const ipc::v1::Node& node : request_.elements()) {
      if (node.element().id() == id) return &node;
    }
    return nullptr;
  }

  std::optional<Halt> Prepare(Route route) {
    // A person who takes the focus back in the middle of a batch keeps it.
    if (route != Route::kForeground || !std::exchange(activated_, true)) {
      hand_.sink(route).Prepare(state_);
    }
    return AwaitApp(route);
  }

  std::optional<Halt> AwaitApp(Route route) {
    const Reading reading = hand_.sink(route).AwaitApp(kPatience, must_halt_);
    return reading == Reading::kUnresponsive ? Unresponsive() : must_halt_();
  }

  std::optional<Halt> Deliver(const v1::Action& action, const PointMap& to_desktop,
                              StepOutcome& step) {
    if (request_.accessibility_only()) return NeedsEvents();
    RETURN_IF_HALTED(CheckPoints(action, to_desktop, state_));
    const auto events = Plan(action, to_desktop);
    if (!events.ok()) return Malformed(events.status());
    if (events->size() == 1 && hand_.IsIdle(events->front())) return std::nullopt;

    const Route route = RouteFor(action);
    RETURN_IF_HALTED(hand_.sink(route).Vet(*events, state_));
    RETURN_IF_HALTED(Prepare(route));
    step.result.set_route(std::string(RouteName(route)));
    if (GoesToFocus(action)) RETURN_IF_HALTED(keys_.BeginKeys(action));
    step.halt = Play(route, *events, step);
    if (!step.halt &&
        hand_.sink(route).AwaitApp(kPatienceForEvidence, must_halt_) == Reading::kDone) {
      step.result.set_evidence(v1::EVIDENCE_RECEIVED);
    }
    if (GoesToFocus(action)) keys_.EndKeys(step);
    return step.halt;
  }

  std::optional<Halt> Play(Route route, std::span<const Event> rest, StepOutcome& step) {
    const auto count = [&step](std::span<const Event> done) {
      const auto more = static_cast<uint32_t>(std::ranges::count(done, true, &Event::counts));
      step.result.set_sent_count(step.result.sent_count() + more);
    };
    // The app has yet to be waited for since the last burst.
    bool behind = false;
    bool may_have_opened_window = false;
    while (!rest.empty()) {
      const Event& next = rest.front();
      if (next.IsPacing()) {
        count(rest.first(1));
        rest = rest.subspan(1);
        may_have_opened_window = next.kind == Event::Kind::kCatchUp;
        behind = may_have_opened_window;
        RETURN_IF_HALTED(SleepUnlessHalted(next.pause, must_halt_));
        continue;
      }
      if (behind) RETURN_IF_HALTED(AwaitApp(route));
      if (behind && next.IsKey()) RETURN_IF_HALTED(keys_.BetweenBursts(may_have_opened_window));

      std::span<const Event> burst = rest.first(std::min(rest.size(), kLongestBurst));
      burst = {burst.begin(), std::ranges::find_if(burst, &Event::IsPacing)};
      if (next.IsKey()) burst = burst.first(keys_.BurstLength(burst));
      const size_t offered = burst.size();
      const std::optional<Halt> halt = hand_.Send(route, burst, state_, must_halt_);
      if (const size_t done = offered - burst.size(); done > 0) {
        count(rest.first(done));
        rest = rest.subspan(done);
        sent_ = true;
        step.sent = Sent::kSomething;
        step.result.set_evidence(v1::EVIDENCE_DISPATCHED);
      }
      if (halt) return halt;
      behind = true;
      may_have_opened_window = false;
    }
    return std::nullopt;
  }

  const ipc::v1::DispatchRequest& request_;
  WindowSystem& system_;
  Elements& elements_;
  Commands& commands_;
  Hand& hand_;
  const HaltCheck& must_halt_;
  const PointMap from_image_;

  // As observed, or as the batch has moved it since.
  ipc::v1::Target expected_ = request_.target();
  TargetState state_;
  bool sent_ = false;
  bool activated_ = false;
  KeyPlace keys_{request_, system_, elements_, must_halt_};
};

}  // namespace

ipc::v1::DispatchResponse RunBatch(const ipc::v1::DispatchRequest& request, WindowSystem& system,
                                   Elements& elements, Commands& commands, Hand& hand,
                                   const HaltCheck& must_halt) {
  return Batch(request, system, elements, commands, hand, must_halt).Run();
}

ipc::v1::DispatchResponse Refusal(const Halt& halt) {
  ipc::v1::DispatchResponse response;
  response.set_outcome(v1::OUTCOME_REFUSED);
  response.set_reason(halt.reason);
  response.set_message(halt.message);
  return response;
}

}  // namespace backseat

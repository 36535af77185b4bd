#include "input-service/dispatch/step_sender.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/model/action_traits.h"
#include "input-service/dispatch/target_checks.h"

namespace backseat {
namespace {

// The app reads each burst before it gets the next, so a cancel leaves little on its way.
constexpr size_t kLongestBurst = 48;
// An app that reads nothing for this long is hung.
constexpr Duration kPatience = std::chrono::seconds(3);
// With all of a step sent only its evidence is at stake, and the app may well be at work on it.
constexpr Duration kPatienceForEvidence = std::chrono::seconds(1);
// The default of GTK and Qt. Most others allow 500 ms.
constexpr Duration kShortDoubleClickTime = std::chrono::milliseconds(400);

bool IsButtonPress(const Event& event) { return event.kind == Event::Kind::kButtonDown; }

// The machine may stall between two bursts of a double or triple click. Call it after each burst.
// A press leaves at any time within its burst, so this takes the widest gap that there can be.
std::optional<Halt> CheckClickRhythm(std::span<const Event> sent, Instant began,
                                     Instant& last_press) {
  const auto press = std::ranges::find_if(sent, IsButtonPress);
  if (press == sent.end()) return std::nullopt;
  const Duration gap = SystemClock().Now() - std::exchange(last_press, began);
  const bool continues = press->click_number == 2 || press->click_number == 3;
  if (!continues || gap <= kShortDoubleClickTime) return std::nullopt;
  return Halt{v1::REASON_NOT_APPLIED,
              "the clicks were held up, so the app may have taken them for single ones; observe, "
              "and try again if it did"};
}

}  // namespace

std::optional<Halt> StepSender::Plan(const v1::Action& action, const PointMap& to_desktop,
                                     Course& course) {
  if (const std::optional<Route> held = tools_.held_input.RouteOfHeld(action)) {
    course.route = *held;
    return Fill(action, to_desktop, course);
  }
  // Real events take another way to the app than the others, so the two are never mixed up again.
  const bool stays_real = tools_.seat.taken() || tools_.held_input.HoldsBy(Route::kForeground);
  std::optional<Halt> halt = NoBackgroundRoute(action);
  if (const auto route =
          BackgroundRoute(request_, state_.quirks, action, tools_.held_input.HoldsKey());
      route && !stays_real) {
    course.route = *route;
    halt = Fill(action, to_desktop, course);
  }
  if (!halt || halt->reason != v1::REASON_BACKGROUND_UNAVAILABLE) return halt;
  if (const auto route = StandInRoute(request_, state_.quirks, action); route && !stays_real) {
    course.route = *route;
    if (!Fill(action, to_desktop, course)) return std::nullopt;
  }
  if (!MayUseSeat(request_)) return halt;
  course.route = Route::kForeground;
  return Fill(action, to_desktop, course);
}

std::optional<Halt> StepSender::Fill(const v1::Action& action, const PointMap& to_desktop,
                                     Course& course) {
  HeldInput& held_input = tools_.held_input;
  auto events = PlanEvents(action, PaceOf(course.route, state_.quirks, held_input.held_modifiers()),
                           to_desktop, held_input.pointer().value_or(state_.bounds.Center()));
  if (!events.ok()) {
    return Halt{v1::REASON_ACTION_UNAVAILABLE,
                absl::StrCat("an action ", events.status().message())};
  }
  course.events = *std::move(events);
  const std::vector<Event> modified = held_input.WithHeldModifiers(course.events);
  EventSink& sink = held_input.sink(course.route);
  // Real devices that only stand in for a background route reach no further than that would.
  if (course.route == Route::kForeground && request_.delivery() == v1::DELIVERY_BACKGROUND &&
      sink.HasShortcut(modified, state_)) {
    return Halt{v1::REASON_BACKGROUND_UNAVAILABLE,
                "this app takes only real input, and this is a shortcut of the desktop, which the "
                "app would not get; use other keys, or foreground delivery"};
  }
  return sink.Vet(modified, state_);
}

std::optional<Halt> StepSender::AwaitStart(const Course& course, bool& waited) {
  if (const auto press = std::ranges::find_if(course.events, IsButtonPress);
      press != course.events.end() && !request_.target().for_person()) {
    const auto presses = static_cast<size_t>(std::ranges::count_if(course.events, IsButtonPress));
    const Duration left = tools_.clicks.Earliest(app(), state_.quirks, *press, presses,
                                                 tools_.system.DoubleClickTime()) -
                          SystemClock().Now();
    waited = left > Duration::zero();
    RETURN_IF_HALTED(SleepUnlessHalted(left, tools_.must_halt));
  }
  if (course.route != Route::kForeground || tools_.seat.taken()) return std::nullopt;
  waited = true;
  return tools_.seat.Take(tools_.must_halt);
}

std::optional<Halt> StepSender::PrepareForCall() {
  if (tools_.seat.taken()) return Prepare(Route::kForeground);
  // This is no input, so it needs no proof.
  return Prepare(ProvenRoute(state_.quirks, v1::Action()).value_or(Route::kSentEvent));
}

std::optional<Halt> StepSender::Prepare(Route route) {
  if (route != Route::kForeground && state_.menu_elsewhere) {
    return Halt{
        v1::REASON_PERSON_ACTIVE,
        "a menu is open in the window of this app that has the keyboard, and would take the "
        "input; try again once it is closed"};
  }
  // A person who takes the focus back in the middle of a batch keeps it.
  if (route != Route::kForeground || !std::exchange(activated_, true)) {
    tools_.held_input.sink(route).Prepare(state_);
  }
  return AwaitApp(route);
}

std::optional<Halt> StepSender::PrepareDrop(const ipc::v1::Target& drop, DesktopPoint point) {
  const std::optional<TargetState> state = tools_.system.Look(drop);
  RETURN_IF_HALTED(CheckPresent(state));
  const TargetState there = state.value_or(TargetState{});
  RETURN_IF_HALTED(CheckInPlace(drop, there));
  const std::unique_ptr<EventSink> sink = tools_.system.OpenSink(Route::kForeground, drop);
  sink->Prepare(there);
  tools_.held_input.sink(Route::kForeground).Prepare(state_);
  activated_ = true;
  // A burst begins only if its events would reach the window.
  const Event arrival{.point = point};
  std::span<const Event> burst(&arrival, 1);
  std::optional<Halt> halt = sink->BeginBurst(burst, there, tools_.must_halt);
  if (!halt) sink->EndBurst();
  if (halt && halt->reason == v1::REASON_POINT_OUTSIDE) {
    halt->message = "the place of the drop stays covered; move the two windows apart";
  }
  return halt;
}

std::optional<Halt> StepSender::AwaitApp(Route route) {
  const AppResponse reading = tools_.held_input.sink(route).AwaitApp(kPatience, tools_.must_halt);
  return reading == AppResponse::kUnresponsive ? AppHangs() : tools_.must_halt();
}

std::optional<Halt> StepSender::PrepareFor(const v1::Action& action, const Course& course) {
  const auto backwards = std::views::reverse(course.events);
  if (const auto drop = request_.drop_targets().find(action.drag().drop_observation_id());
      drop != request_.drop_targets().end()) {
    RETURN_IF_HALTED(PrepareDrop(drop->second.target(),
                                 std::ranges::find_if(backwards, &Event::IsPointer)->point));
  }
  return Prepare(course.route);
}

std::optional<Halt> StepSender::Send(const v1::Action& action, const Course& course,
                                     StepOutcome& step) {
  const auto backwards = std::views::reverse(course.events);
  step.result.set_route(std::string(RouteName(course.route)));
  const bool types = GoesToFocus(action);
  if (types)
    RETURN_IF_HALTED(
        keys_.BeginKeys(action, [this, route = course.route] { return PressDelete(route); }));
  step.halt = Play(course, types, step);
  if (std::optional<Halt> doubt = tools_.held_input.sink(course.route).TakeDoubt()) {
    step.halt = std::move(doubt);
    step.sent = Sent::kPerhaps;
  }
  const AppResponse reading =
      step.halt
          ? AppResponse::kCannotTell
          : tools_.held_input.sink(course.route).AwaitApp(kPatienceForEvidence, tools_.must_halt);
  if (reading == AppResponse::kDone) step.result.set_evidence(v1::EVIDENCE_RECEIVED);
  step.unread = reading == AppResponse::kUnresponsive;
  if (const auto press = std::ranges::find_if(backwards, IsButtonPress);
      press != backwards.end() && step.sent != Sent::kNothing) {
    tools_.clicks.Note(app(), *press, SystemClock().Now());
  }
  if (types) keys_.EndKeys(step);
  return step.halt;
}

std::optional<Halt> StepSender::PressDelete(Route route) {
  const Event tap{.kind = Event::Kind::kKeyTap, .key = NamedKey::kDelete};
  std::span<const Event> burst(&tap, 1);
  RETURN_IF_HALTED(tools_.held_input.Send(route, burst, state_, tools_.must_halt));
  return AwaitApp(route);
}

// A virtual pointer and a drop need the very point for themselves, so it then keeps one unit off.
DesktopPoint StepSender::PlaceForStandIn(Route route, std::span<const Event> burst) const {
  const Event& event = burst.back();
  const bool may_drop = tools_.held_input.HoldsButton() &&
                        std::ranges::count(burst, Event::Kind::kMove, &Event::kind) > 0 &&
                        state_.quirks.drags_and_drops;
  if (route == Route::kSentEvent && !may_drop) return event.point;
  const DesktopPoint middle = state_.bounds.Center();
  return {event.point.x + (event.point.x > middle.x ? -1 : 1),
          event.point.y + (event.point.y > middle.y ? -1 : 1)};
}

std::optional<Halt> StepSender::Play(const Course& course, bool types, StepOutcome& step) {
  const auto count = [&step](std::span<const Event> done) {
    const auto more = static_cast<uint32_t>(std::ranges::count(done, true, &Event::counts));
    step.result.set_sent_count(step.result.sent_count() + more);
  };
  // A burst has gone since the last check of where keys go.
  bool unchecked = false;
  bool may_have_opened_window = false;
  Instant last_press;
  for (std::span<const Event> rest = course.events; !rest.empty();) {
    const Event& next = rest.front();
    if (next.IsPacing()) {
      count(rest.first(1));
      rest = rest.subspan(1);
      if (next.kind == Event::Kind::kCatchUp && !rest.empty()) {
        may_have_opened_window = true;
        RETURN_IF_HALTED(AwaitApp(course.route));
      }
      RETURN_IF_HALTED(SleepUnlessHalted(next.pause, tools_.must_halt));
      continue;
    }
    const bool is_typing = types && !next.IsRelease();
    if (is_typing && unchecked) RETURN_IF_HALTED(keys_.BetweenBursts(may_have_opened_window));
    std::span<const Event> burst = rest.first(std::min(rest.size(), kLongestBurst));
    burst = {burst.begin(), std::ranges::find_if(burst, &Event::IsPacing)};
    if (is_typing) burst = burst.first(keys_.BurstLength(burst));
    const size_t offered = burst.size();
    if (step.sent == Sent::kNothing) {
      RETURN_IF_HALTED(tools_.commands.StartEvents(request_));
      tools_.clear_the_way();
    }
    if (burst.back().IsPointer() && course.route != Route::kForeground &&
        state_.quirks.asks_for_pointer) {
      tools_.listener.pointer(PlaceForStandIn(course.route, burst));
    }
    const Instant began = SystemClock().Now();
    std::optional<Halt> halt =
        tools_.held_input.Send(course.route, burst, state_, tools_.must_halt);
    if (const size_t done = offered - burst.size(); done > 0) {
      if (!halt) halt = CheckClickRhythm(rest.first(done), began, last_press);
      count(rest.first(done));
      rest = rest.subspan(done);
      step.sent = Sent::kSomething;
      step.result.set_evidence(v1::EVIDENCE_DISPATCHED);
    }
    if (halt) return halt;
    unchecked = true;
    may_have_opened_window = false;
    if (!rest.empty() && !rest.front().IsPacing()) RETURN_IF_HALTED(AwaitApp(course.route));
  }
  return std::nullopt;
}

}  // namespace backseat

#include "coordinator/act/follow/followed_batch.h"

#include <algorithm>
#include <ranges>
#include <tuple>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "common/model/action_traits.h"
#include "common/model/windows.h"
#include "common/state/journal/receipt.h"
#include "coordinator/act/follow/file_chooser.h"
#include "coordinator/act/follow/leg_rules.h"
#include "coordinator/act/follow/window_changes.h"
#include "coordinator/act/lease_checks.h"
#include "coordinator/ops/limits.h"
#include "coordinator/windows/window_selector.h"

namespace backseat {
namespace {

constexpr Duration kLocatorTime = std::chrono::seconds(5);
constexpr Duration kConditionTime = std::chrono::seconds(10);
constexpr Duration kRetryPause = std::chrono::milliseconds(50);
// An app may keep its chooser open while it starts on the file.
constexpr Duration kTimeToTakeFile = std::chrono::seconds(3);
// It takes two, and either may be refused once.
constexpr int kMostChooserMoves = 4;

// The look has aged before the step could use it.
bool IsWorthAnotherLook(const Dispatched& sent) {
  const v1::Reason reason = sent.result.reason();
  return sent.result.outcome() == v1::OUTCOME_REFUSED &&
         (sent.element_not_ready || IsStaleView(reason) || reason == v1::REASON_WINDOW_GONE ||
          reason == v1::REASON_BLOCKED_BY_DIALOG);
}

bool IsNoPause(const v1::Action& action) { return !action.has_wait(); }

void MergeDisturbances(const v1::ActionResult& leg, v1::ActionResult& whole) {
  for (const v1::Disturbance& later : leg.disturbances()) {
    auto& all = *whole.mutable_disturbances();
    const auto earlier = std::ranges::find(all, later.kind(), &v1::Disturbance::kind);
    *(earlier == all.end() ? all.Add() : &*earlier) = later;
  }
}

}  // namespace

FollowedBatch::FollowedBatch(const ActionScope& scope, const v1::ActRequest& request,
                             std::optional<Lease> lease, Finder& finder, LegHost& host)
    : scope_(scope),
      request_(request),
      lease_(std::move(lease)),
      finder_(finder),
      host_(host),
      anchor_(finder.trail().current()),
      hold_id_(lease_ ? lease_->hold_id : "") {}

v1::ActionResult FollowedBatch::Run() {
  result_.set_settled(true);
  Refusal end = WhyNoChooser(request_, scope_.tools.services.input.Capabilities());
  if (!end) end = VetLaterSteps();
  while (!end && next_ < request_.actions_size()) end = RunNext();
  if (end && !sent_) return *std::move(end);
  result_.set_outcome(v1::OUTCOME_COMPLETED);
  result_.set_no_visible_effect(sent_ && without_effect_);
  if (end) {
    const bool unknown = end->outcome() == v1::OUTCOME_UNKNOWN;
    result_.set_outcome(unknown ? v1::OUTCOME_UNKNOWN : v1::OUTCOME_PARTIAL);
    result_.set_reason(end->reason());
    result_.set_message(end->reason() == v1::REASON_CANCELLED ? "it was cancelled"
                                                              : end->message());
    if (end->has_blocked_by()) *result_.mutable_blocked_by() = end->blocked_by();
    if (!hold_id_.empty()) ReleaseHold(scope_.tools.services.input, std::exchange(hold_id_, {}));
  }
  // A step that stands for several has only its last look.
  auto& looks = *result_.mutable_looks();
  const auto unused = std::ranges::remove_if(looks, [&](const v1::Observation& look) {
    return std::ranges::count(result_.steps(), ReceiptDigest(look.receipt()),
                              &v1::StepResult::look_receipt_sha256) == 0;
  });
  looks.erase(unused.begin(), unused.end());
  return std::move(result_);
}

// Steps with points and ids are judged by the caller's observation before anything is sent, however
// late they come.
Refusal FollowedBatch::VetLaterSteps() {
  if (!lease_) return {};
  const v1::Action& first = request_.actions(0);
  const int in_first_leg =
      LooksFirst(first) ? 0
                        : Part(first, *lease_, /*is_callers=*/true, /*alone=*/false).actions_size();
  if (std::none_of(request_.actions().begin() + in_first_leg, request_.actions().end(),
                   UsesObservation)) {
    return {};
  }
  v1::ActRequest observed = request_;
  for (v1::Action& action : *observed.mutable_actions()) {
    // The others keep their places, which messages name.
    if (!UsesObservation(action)) action.mutable_wait();
  }
  return Leg(scope_, lease_, std::move(observed)).Vet();
}

Refusal FollowedBatch::RunNext() {
  if (scope_.cancellation.cancelled()) return RefuseCancelled();
  const v1::Action& action = request_.actions(next_);
  if (action.has_wait_for()) return RunWait();
  if (action.has_choose_file()) return RunChooser();
  if (LooksFirst(action)) return RunLocated(action, /*alone=*/false);
  if (lease_ && (next_ == 0 || UsesObservation(action))) return RunObserved(action);
  return RunPlain();
}

Refusal FollowedBatch::RunObserved(const v1::Action& action) {
  if (!lease_) return RefuseLease(lease_, std::nullopt);
  v1::ActRequest part =
      Part(action, *lease_, /*is_callers=*/true, request_.actions(next_).has_choose_file());
  // The batch's own input has changed the window since.
  if (pressed_) part.set_allow_content_change(true);
  finder_.trail().Enter(lease_->info->target.window());
  return Advance(RunOnElements(*lease_, std::move(part)));
}

Refusal FollowedBatch::RunLocated(const v1::Action& action, bool alone) {
  const Instant deadline = Deadline(kLocatorTime);
  while (true) {
    BoundStep step;
    const Instant start = scope_.tools.clock.Now();
    if (Refusal missed = finder_.Locate(action, Field(), deadline, step)) return missed;
    waited_ += scope_.tools.clock.Now() - start;
    const Dispatched sent =
        RunOnElements(step.look, Part(step.action, step.look, /*is_callers=*/false, alone));
    if (!IsWorthAnotherLook(sent) || scope_.tools.clock.Now() >= deadline) return Advance(sent);
    if (!scope_.cancellation.Sleep(kRetryPause)) return RefuseCancelled();
  }
}

Refusal FollowedBatch::RunPlain() {
  const v1::Action& action = request_.actions(next_);
  Dispatched sent;
  Refusal refusal = finder_.Await(Deadline(kLocatorTime), [&]() -> Finder::Try {
    const v1::Window window = finder_.trail().current();
    const auto look = finder_.Look(
        window, action.has_select_menu() ? v1::OBSERVE_MODE_ACCESSIBILITY : v1::OBSERVE_MODE_FOCUS);
    if (!look.ok()) return {RefuseForError(look.status()), !absl::IsAborted(look.status())};
    const bool is_meant = SameIdentity(window, anchor_) ||
                          (MayCloseDialog(last_action_) && SameIdentity(window, anchor_owner_));
    const Unseen rule = is_meant ? Unseen::kHarmless : WhereUnseen(action);
    if (rule == Unseen::kNever) {
      return {Refuse(v1::REASON_FOCUS_CHANGED,
                     absl::StrCat(Field(), " would go to ", Describe(window),
                                  ", which may not be meant; use a locator there, or first "
                                  "wait_for its window_appears")),
              true};
    }
    const bool passes_by = !is_meant && rule == Unseen::kHarmless;
    const absl::Cleanup stay_unseen = [&, anchor = anchor_, owner = anchor_owner_] {
      if (passes_by) std::tie(anchor_, anchor_owner_) = std::tie(anchor, owner);
    };
    // What follows a pause has yet to be judged.
    const bool alone = passes_by || action.has_wait();
    sent = RunLeg(*look, Part(action, *look, /*is_callers=*/false, alone), [&](Leg& leg) {
      if (rule == Unseen::kIfInField) leg.RequireField();
    });
    // A dialog that was there before the batch will not go by itself.
    const bool again = IsWorthAnotherLook(sent) && !sent.result.has_blocked_by() && is_meant;
    return {again ? Refusal(sent.result) : Refusal()};
  });
  return refusal ? std::move(refusal) : Advance(sent);
}

Refusal FollowedBatch::RunWait() {
  const v1::Condition& condition = request_.actions(next_).wait_for();
  const Instant start = scope_.tools.clock.Now();
  if (Refusal missed =
          finder_.AwaitCondition(condition, Field(), Deadline(kConditionTime), anchor_, changed_)) {
    return missed;
  }
  waited_ += scope_.tools.clock.Now() - start;
  // Only then has the caller foreseen what this window shows.
  if (AwaitsArrival(condition)) {
    anchor_ = finder_.trail().current();
    closing_ = {};
  }
  result_.add_steps();
  ++next_;
  return {};
}

Refusal FollowedBatch::OpenChooser() {
  const v1::Action& action = request_.actions(next_);
  v1::Action click;
  if (action.choose_file().has_locator()) {
    *click.mutable_click()->mutable_locator() = action.choose_file().locator();
  } else if (const std::optional<std::string> id = ElementIdOf(action)) {
    click.mutable_click()->set_element_id(*id);
  } else {
    return {};
  }
  const int place = next_;
  Refusal end = LooksFirst(click) ? RunLocated(click, /*alone=*/true) : RunObserved(click);
  next_ = place;
  return end;
}

Refusal FollowedBatch::AwaitChooser(Instant deadline, Lease& look,
                                    std::optional<ChooserMove>& move) {
  const std::string& path = request_.actions(next_).choose_file().path();
  return finder_.Await(deadline, [&]() -> Finder::Try {
    const WindowFacts* dialog = finder_.list().Find(finder_.trail().current());
    if (dialog != nullptr && finder_.trail().in_dialog()) {
      look = finder_.Look(dialog->window(), v1::OBSERVE_MODE_ACCESSIBILITY).value_or(Lease());
    }
    if (dialog != nullptr && look.content)
      move = NextChooserMove(*dialog, look.content->nodes, path);
    if (move) return {};
    look = {};
    return {Refuse(v1::REASON_NOT_MET,
                   Field() + " finds no file chooser; give the locator of what opens it")};
  });
}

Refusal FollowedBatch::RunChooser() {
  // However many events it takes, it is one step of the result.
  const absl::Cleanup keep_last = [this, place = next_] {
    auto& steps = *result_.mutable_steps();
    if (steps.size() > place + 1) steps.DeleteSubrange(place, steps.size() - place - 1);
  };
  if (Refusal end = OpenChooser()) return end;
  const Instant deadline = Deadline(kConditionTime);
  for (int moves = 0; moves < kMostChooserMoves; ++moves) {
    Lease look;
    std::optional<ChooserMove> move;
    Refusal missed = AwaitChooser(deadline, look, move);
    if (missed || !move) return missed;
    v1::ActRequest part = Part(move->actions.front(), look, /*is_callers=*/false, /*alone=*/true);
    part.mutable_actions()->Assign(move->actions.begin(), move->actions.end());
    std::optional<v1::Action> step;
    if (move->accepts_from > 0)
      step.emplace().mutable_choose_file()->set_path(request_.actions(next_).choose_file().path());
    const Dispatched sent = RunLeg(look, std::move(part), [&](Leg& leg) { leg.StandFor(step); });
    if (IsWorthAnotherLook(sent)) continue;
    const v1::Window& chooser = look.info->target.window();
    const auto is_left = [&] {
      return IsClosing(chooser) || !SameIdentity(finder_.trail().current(), chooser);
    };
    const bool is_whole = sent.result.outcome() == v1::OUTCOME_COMPLETED;
    if (is_whole && move->accepts_from > 0 && !is_left()) {
      finder_.Await(scope_.tools.clock.Now() + kTimeToTakeFile, [&]() -> Finder::Try {
        return {is_left() ? Refusal() : Refusal(sent.result)};
      });
    }
    if (IsUnderError(chooser)) break;
    // One that went before it was asked to has not taken the path.
    const bool was_asked = sent.result.steps_size() >= move->accepts_from;
    if (is_left() && move->accepts_from > 0 && was_asked &&
        (is_whole || sent.ended_between_steps)) {
      ++next_;
      return {};
    }
    if (!is_whole) return sent.result;
    if (move->accepts_from > 0) break;
  }
  return Refuse(
      v1::REASON_NOT_APPLIED,
      Field() + " was not taken: the chooser is still open. Check that the path is right");
}

bool FollowedBatch::IsUnderError(const v1::Window& chooser) {
  if (!SameIdentity(finder_.trail().BeforeCurrent(), chooser)) return false;
  const auto box = finder_.Look(finder_.trail().current(), v1::OBSERVE_MODE_ACCESSIBILITY);
  return box.ok() && OnlyComplains(box->content->nodes);
}

v1::ActRequest FollowedBatch::Part(const v1::Action& first, const Lease& lease, bool is_callers,
                                   bool alone) const {
  v1::ActRequest part = LegFrom(request_, alone ? request_.actions_size() : next_, first, lease,
                                is_callers, finder_.trail().in_dialog());
  // A look is a moment old, and the finder has seen to it that its element stands still.
  if (!is_callers && !request_.guard_whole_window()) part.set_allow_content_change(true);
  // The next leg needs to know what this one has changed.
  if (next_ + part.actions_size() < request_.actions_size() ||
      request_.actions(next_).has_choose_file()) {
    part.clear_refresh();
  }
  return part;
}

Dispatched FollowedBatch::RunLeg(Lease lease, v1::ActRequest part,
                                 const std::function<void(Leg&)>& adjust) {
  const v1::Window window = lease.info->target.window();
  if (!host_.TakeTurn(window)) return {RefuseCancelled()};
  if (!hold_id_.empty() && !SameIdentity(window, anchor_)) {
    ReleaseHold(scope_.tools.services.input, std::exchange(hold_id_, {}));
  }
  if (!sent_ && !lease.content->nodes.empty()) first_look_ = lease;
  const bool held = !hold_id_.empty();
  lease.hold_id = hold_id_;
  Leg leg(scope_, std::move(lease), std::move(part));
  leg.set_place(next_);
  if (adjust) adjust(leg);
  host_.Send(leg);
  if (leg.result().outcome() == v1::OUTCOME_REFUSED) return leg.sent();
  hold_id_ = leg.sent().holding ? leg.batch().hold_id() : "";
  Absorb(leg);
  Dispatched sent = leg.sent();
  // What was down has come up, so later steps would not mean the same.
  sent.ended_between_steps &=
      !held && std::ranges::none_of(leg.request().actions(), [](const auto& one) {
        return one.has_key_down() || one.has_button_down();
      });
  return sent;
}

Dispatched FollowedBatch::RunOnElements(const Lease& lease, v1::ActRequest part) {
  const std::vector<int> clicks = ClickFieldsBeforeEnter(lease, part);
  const int earlier = result_.steps_size();
  Dispatched sent = RunLeg(lease, std::move(part));
  // A click counts as the step that it serves.
  for (const int click : std::views::reverse(clicks)) {
    if (sent.result.steps_size() <= click) continue;
    if (sent.result.steps_size() == click + 1) {
      sent.ended_between_steps = false;
      continue;
    }
    sent.result.mutable_steps()->DeleteSubrange(click, 1);
    result_.mutable_steps()->DeleteSubrange(earlier + click, 1);
  }
  return sent;
}

void FollowedBatch::Absorb(Leg& leg) {
  v1::ActionResult& result = leg.result();
  const Lease& lease = *leg.lease();
  const auto ran = leg.request().actions() | std::views::take(result.steps_size());
  sent_ |= result.outcome() != v1::OUTCOME_COMPLETED || std::ranges::any_of(ran, IsNoPause);
  pressed_ |= std::ranges::any_of(ran, PressesOrTypes);
  Aftermath aftermath = Aftermath::kNothing;
  for (int i = 0; i < result.steps_size(); ++i) {
    const v1::Action& action = leg.request().actions(i);
    if (action.has_wait()) continue;
    anchor_ = lease.info->target.window();
    closing_ = {};
    finder_.trail().NoteInput(anchor_);
    anchor_owner_ = finder_.trail().BeforeCurrent();
    last_action_ = action;
    aftermath = AftermathOf(action, &result.steps(i).element(), lease, finder_.trail().in_dialog());
  }
  if (const v1::Refresh& bounds = leg.request().refresh(); !bounds.skip()) {
    const std::optional<bool> changed = leg.AwaitChange(bounds);
    changed_ = changed.value_or(false);
    if (FollowWindows(scope_, leg, aftermath, changed_, bounds, finder_)) closing_ = anchor_;
    const v1::Window& now = finder_.trail().current();
    const bool turned = !SameIdentity(now, lease.info->target.window());
    const bool opened = !OpenedWindows(leg.before(), finder_.list(), leg.batch().target()).empty();
    if (changed || turned) {
      CreditEffects(
          leg.batch(),
          {changed_, turned || opened, now.title() != lease.info->target.window().title()}, result);
    }
    leg.Finish();
  }
  without_effect_ &= result.no_visible_effect();
  result_.set_settled(result.settled() && !IsClosing(finder_.trail().current()));
  MergeDisturbances(result, result_);
  const bool is_callers = lease_ && lease.info == lease_->info;
  if (is_callers) result_.mutable_changed_areas()->MergeFrom(result.changed_areas());
  if (!is_callers) *result_.add_looks() = lease.stored->outline;
  for (v1::StepResult step : result.steps()) {
    if (!is_callers) step.set_look_receipt_sha256(lease.info->receipt_sha256);
    *result_.add_steps() = std::move(step);
  }
}

Refusal FollowedBatch::Advance(const Dispatched& sent) {
  const v1::ActionResult& result = sent.result;
  next_ += result.steps_size();
  if (result.outcome() == v1::OUTCOME_COMPLETED) return {};
  const bool by_dialog = result.reason() == v1::REASON_FOCUS_CHANGED ||
                         result.reason() == v1::REASON_BLOCKED_BY_DIALOG ||
                         result.reason() == v1::REASON_WINDOW_GONE;
  const bool goes_on = sent.ended_between_steps && by_dialog && next_ < request_.actions_size() &&
                       !UsesObservation(request_.actions(next_)) &&
                       !SameIdentity(finder_.trail().current(), anchor_);
  return goes_on ? Refusal() : Refusal(result);
}

std::string FollowedBatch::Field() const {
  return absl::StrCat("actions[", next_, "].", KindName(request_.actions(next_)));
}

Instant FollowedBatch::Deadline(Duration usual) const {
  const Duration asked = request_.has_step_timeout() ? FromProto(request_.step_timeout()) : usual;
  return scope_.tools.clock.Now() + std::min(asked, limits::kBatchPauses - waited_);
}

}  // namespace backseat

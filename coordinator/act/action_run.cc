#include "coordinator/act/action_run.h"

#include "common/model/action_traits.h"
#include "common/model/windows.h"
#include "common/state/journal/receipt.h"
#include "coordinator/access/permissions.h"
#include "coordinator/act/dispatch.h"
#include "coordinator/act/leaseless.h"
#include "coordinator/act/settling.h"
#include "coordinator/leases/lease_table.h"
#include "coordinator/leases/session_table.h"
#include "coordinator/ops/metrics.h"
#include "coordinator/watch/events/action_events.h"
#include "coordinator/windows/app_list.h"
#include "coordinator/windows/window_selector.h"
#include "google/protobuf/util/json_util.h"

namespace backseat {
namespace {

size_t JsonSize(const google::protobuf::Message& message) {
  std::string json;
  static_cast<void>(google::protobuf::util::MessageToJsonString(message, &json));
  return json.size();
}

// No less than the result will take once it is signed, its observation aside.
size_t SignedSize(const Intent& intent, const v1::ActionResult& result) {
  constexpr size_t kLaterFieldsBytes = 1500;
  v1::ActionStatement statement = intent.statement;
  BindResult(result, statement);
  return JsonSize(statement) + result.ByteSizeLong() + kLaterFieldsBytes;
}

ProcessQueue::Scope ScopeOf(const ipc::v1::Target& target) {
  return target.has_window() ? ProcessQueue::Scope(target.window().pid()) : std::nullopt;
}

}  // namespace

ActionRun::ActionRun(const ActionTools& tools, const Caller& caller, const SessionUse& session,
                     const v1::ActRequest& request, Intent intent, const Cancellation& cancellation)
    : tools_(tools),
      caller_(caller),
      request_(request),
      intent_(std::move(intent)),
      stopped_(tools.stop.Watch()),
      taken_over_(tools.takeover.Watch()),
      cancellation_(Cancellation::AnyOf({stopped_, taken_over_, cancellation})),
      scope_{tools, caller, session, cancellation_} {}

absl::StatusOr<v1::ActionResult> ActionRun::Run(bool names_only_app) {
  names_only_app_ = names_only_app;
  first_seen_ = tools_.leases.Find(intent_.statement.caller(), request_.observation_id());
  if (first_seen_) {
    intent_.statement.set_observation_receipt_sha256(first_seen_->info->receipt_sha256);
    turn_scope_ = ScopeOf(first_seen_->info->target);
    turn_.emplace(tools_.queue, turn_scope_, cancellation_);
  } else if (request_.has_window()) {
    turn_scope_ = request_.window().pid();
    turn_.emplace(tools_.queue, turn_scope_, cancellation_);
  } else if (request_.observation_id().empty()) {
    turn_scope_ = LeaselessScope(request_);
    turn_.emplace(tools_.queue, turn_scope_, cancellation_);
  }
  if (stopped_.cancelled()) {
    result_ = RefuseStopped();
  } else if (taken_over_.cancelled()) {
    result_ = RefuseTakenOver();
  } else if (turn_ && !turn_->taken()) {
    result_ = RefuseCancelled();
  } else {
    RETURN_IF_ERROR(RunInTurn());
  }
  if (stopped_.cancelled()) {
    AttributeToStop(result_);
  } else if (taken_over_.cancelled()) {
    AttributeToTakeover(result_);
  }
  *result_.mutable_approvals() = gate_.approvals();
  metrics::EnterPhase("store");
  RETURN_IF_ERROR(tools_.journal.Conclude(intent_, refreshed_.get(), result_));
  tools_.events.Publish(
      ActionEnded(intent_.statement, first_seen_ ? &*first_seen_ : nullptr, result_));
  return std::move(result_);
}

bool ActionRun::TakeTurn(const v1::Window& window) {
  // The old turn goes first: whoever waits for it may be ahead in the queue for the new one.
  if (!turn_ || turn_scope_ != window.pid()) {
    turn_scope_ = window.pid();
    turn_.emplace(tools_.queue, turn_scope_, cancellation_);
  }
  return turn_->taken();
}

std::optional<Instant> ActionRun::StandAside() {
  const bool has_lease = lease_claimed_;
  GiveLeaseBack();
  turn_.reset();
  return has_lease ? std::optional(lease_->expiry) : std::nullopt;
}

Refusal ActionRun::ComeBack() {
  if (!turn_.emplace(tools_.queue, turn_scope_, cancellation_).taken()) return RefuseCancelled();
  if (!lease_ || lease_spent_) return {};
  const std::optional<Lease> now = tools_.leases.Claim(caller_.name(), lease_->info->id);
  lease_claimed_ = now && now->state == LeaseState::kOpen;
  return lease_claimed_ ? Refusal() : RefuseLease(now, std::nullopt);
}

absl::Status ActionRun::RunInTurn() {
  metrics::EnterPhase("check");
  named_ = tools_.observer.Named(caller_, request_.refresh().tree());
  Refusal refusal = WhyDenied(caller_, request_);
  if (!refusal && !request_.observation_id().empty()) {
    ASSIGN_OR_RETURN(refusal, Claim());
  }
  if (refusal) {
    result_ = *std::move(refusal);
    RefreshIfStale({});
    return absl::OkStatus();
  }
  const bool on_window = request_.has_window() || (lease_ && lease_->info->target.has_window());
  // Following takes looks, which a caller without the scope could learn from.
  if (on_window && Follows(request_) && caller_.Has(Scope::kObserve)) {
    RunFollowed();
  } else {
    RunPlain();
  }
  return absl::OkStatus();
}

absl::StatusOr<Refusal> ActionRun::Claim() {
  const std::string& id = request_.observation_id();
  ASSIGN_OR_RETURN(const auto spender, tools_.journal.SpenderOf(caller_.name(), id));
  if (!spender) lease_ = tools_.leases.Claim(caller_.name(), id);
  if (!lease_ || lease_->state != LeaseState::kOpen) return Refusal(RefuseLease(lease_, spender));
  lease_claimed_ = true;
  return Refusal();
}

Refusal ActionRun::Commit(const std::optional<Lease>& seen) {
  metrics::EnterPhase("spend");
  absl::Status stored = seen && seen->info->id != request_.observation_id()
                            ? tools_.journal.Keep(*seen->stored)
                            : absl::OkStatus();
  if (gate_.approvals().size() > intent_.statement.approvals_size()) {
    v1::Approval& given = *intent_.statement.add_approvals() = *gate_.approvals().rbegin();
    given.clear_observation();
    if (stored.ok() && committed_) stored = tools_.journal.Amend(intent_);
  }
  if (stored.ok() && !committed_) {
    if (!lease_ && seen) {
      first_seen_ = seen;
      intent_.statement.set_observation_id(seen->info->id);
      intent_.statement.set_observation_receipt_sha256(seen->info->receipt_sha256);
    }
    // Here the lease is spent.
    const std::optional<Lease>& spent = lease_ ? lease_ : seen;
    const StoredObservation none;
    stored = tools_.journal.Spend(intent_, spent ? *spent->stored : none);
    committed_ = stored.ok();
    if (committed_)
      tools_.events.Publish(ActionStarted(intent_.statement, spent ? &*spent : nullptr));
  }
  return stored.ok() ? Refusal() : RefuseUnrecorded(stored);
}

void ActionRun::SpendLease(v1::Delivery delivery) {
  if (!std::exchange(lease_claimed_, false)) return;
  lease_spent_ = true;
  tools_.leases.Spend(lease_->info->id, delivery);
}

void ActionRun::GiveLeaseBack() {
  if (std::exchange(lease_claimed_, false)) tools_.leases.GiveBack(lease_->info->id);
}

void ActionRun::RefreshIfStale(const WindowList& before) {
  const bool is_stale =
      IsStaleView(result_.reason()) || result_.reason() == v1::REASON_APPROVAL_VOID;
  if (lease_ && is_stale && !request_.refresh().skip()) {
    Refresh({.target = lease_->info->target, .hold_id = lease_->hold_id}, before);
  }
}

void ActionRun::Send(Leg& leg) {
  if (Refusal refusal = gate_.Pass(leg)) {
    leg.EndWith(*std::move(refusal));
    return;
  }
  leg.Run([&] { return Commit(leg.lease()); });
  gate_.Conclude(leg);
  const v1::Outcome outcome = leg.result().outcome();
  // A later leg's refusal is that of the whole batch, if all before it only waited.
  const bool only_waited = outcome == v1::OUTCOME_COMPLETED &&
                           std::ranges::all_of(leg.request().actions(), &v1::Action::has_wait);
  if (outcome == v1::OUTCOME_REFUSED || only_waited) return;
  const v1::Delivery delivery = DeliveryUsed(leg.batch(), leg.result());
  const bool spends = !lease_spent_ && lease_ && leg.lease()->info == lease_->info;
  SpendLease(delivery);
  if (!spends && leg.lease()) tools_.leases.Supersede(leg.batch().target().window().id(), delivery);
  leg.SupersedeOthers();
}

void ActionRun::RunPlain() {
  Leg leg(scope_, lease_, request_);
  Send(leg);
  result_ = leg.result();
  if (result_.outcome() != v1::OUTCOME_REFUSED) {
    SpendLease(DeliveryUsed(leg.batch(), result_));
    Report(leg);
  } else {
    GiveLeaseBack();
    RefreshIfStale(leg.before());
  }
}

void ActionRun::Report(Leg& leg) {
  if (!lease_) ReportApps(leg.before());
  const std::string hold_id = leg.sent().holding ? leg.batch().hold_id() : "";
  if (!request_.refresh().skip()) {
    if (lease_) {
      const std::optional<bool> changed = leg.AwaitChange(request_.refresh());
      result_.set_settled(leg.result().settled());
      Credit(leg, changed,
             Refresh({.target = lease_->info->target, .hold_id = hold_id}, leg.before()));
    } else if (const auto shown = WindowShownBy(result_); shown && caller_.Has(Scope::kObserve)) {
      leg.AwaitStill(*shown, request_.refresh());
      result_.set_settled(leg.result().settled());
      Refresh({*TargetOf(*shown)}, leg.before());
    } else {
      result_.set_settled(std::ranges::all_of(result_.steps(), [](const v1::StepResult& step) {
        return step.evidence() >= v1::EVIDENCE_WINDOW_CHANGED;
      }));
    }
    leg.Finish();
    *result_.mutable_disturbances() = leg.result().disturbances();
  }
  if (!hold_id.empty() && !refreshed_) ReleaseHold(tools_.services.input, hold_id);
}

void ActionRun::ReportApps(const WindowList& before) {
  std::set<int32_t> processes = ProcessesOf(request_);
  for (const v1::StepResult& step : result_.steps()) {
    if (step.has_app()) processes.insert(step.app().pid());
  }
  if (processes.empty()) return;
  // What cannot be checked against the policy is left out.
  const WindowList after = caller_.Has(Scope::kObserve)
                               ? tools_.services.ListWindows(caller_).value_or(WindowList())
                               : WindowList();
  CompleteApps(RunningApps(tools_.services.input, after).value_or(std::vector<v1::App>()), result_);
  ipc::v1::Target every_app;
  every_app.mutable_display();
  for (v1::Window& window : OpenedWindows(before, after, every_app)) {
    if (processes.contains(window.pid())) *result_.add_opened_windows() = std::move(window);
  }
}

void ActionRun::Credit(Leg& leg, std::optional<bool> changed, std::optional<WindowList> after) {
  const ipc::v1::Batch& batch = leg.batch();
  if (!after) after = tools_.services.ListWindows(caller_).value_or(WindowList());
  const std::vector<v1::Window> opened = OpenedWindows(leg.before(), *after, batch.target());
  if (caller_.Has(Scope::kObserve))
    result_.mutable_opened_windows()->Add(opened.begin(), opened.end());
  if (!changed && opened.empty()) return;
  const v1::Observation& seen = result_.observation();
  const bool retitled =
      seen.has_window() && seen.window().title() != batch.target().window().title();
  CreditEffects(batch,
                {changed.value_or(false) || HasSwitched(*leg.lease()), !opened.empty(), retitled},
                result_);
}

bool ActionRun::HasSwitched(const Lease& before) const {
  const std::optional<Lease> fresh = tools_.leases.Find(caller_.name(), result_.observation().id());
  return fresh && fresh->content &&
         fresh->info->last_element_number == before.info->last_element_number &&
         AnyControlSwitched(before.content->nodes, fresh->content->nodes);
}

void ActionRun::RunFollowed() {
  const absl::StatusOr<WindowList> list = tools_.services.ListWindows(caller_);
  const auto start = [&]() -> absl::StatusOr<v1::Window> {
    RETURN_IF_ERROR(list.status());
    if (lease_) {
      // Or the steps would go to what it has left behind.
      RETURN_IF_ERROR(FindAgain(*list, lease_->info->target).status());
      return lease_->info->target.window();
    }
    return SelectWindow(*list, request_.window());
  }();
  if (!start.ok()) {
    result_ = RefuseForError(start.status());
    GiveLeaseBack();
    return;
  }
  std::vector<Lease> earlier = named_;
  if (lease_) earlier.insert(earlier.begin(), *lease_);
  Finder finder(scope_, Trail(*start, *list), RefreshOptions().image, std::move(earlier));
  FollowedBatch batch(scope_, request_, lease_, finder, *this);
  if (names_only_app_ && finder.trail().in_dialog()) batch.StartUnseen();
  result_ = batch.Run();
  // One that has only waited has yet to be recorded.
  if (result_.outcome() != v1::OUTCOME_REFUSED && !committed_) {
    if (Refusal refusal = Commit(std::nullopt)) result_ = *std::move(refusal);
  }
  if (result_.outcome() != v1::OUTCOME_REFUSED) {
    SpendLease(v1::DELIVERY_BACKGROUND);
  } else {
    GiveLeaseBack();
  }
  if (!request_.refresh().skip()) ReportFollowed(finder, batch, *list);
  const bool passed_on = refreshed_ && SameIdentity(result_.observation().window(), batch.anchor());
  if (result_.outcome() != v1::OUTCOME_REFUSED && !batch.hold_id().empty() && !passed_on) {
    ReleaseHold(tools_.services.input, batch.hold_id());
  }
}

void ActionRun::ReportFollowed(Finder& finder, const FollowedBatch& batch,
                               const WindowList& before) {
  const bool refused = result_.outcome() == v1::OUTCOME_REFUSED;
  if (refused && !IsCuredByALook(result_.reason())) return;
  Trail& trail = finder.trail();
  const std::optional<Lease>& first = batch.first_look();
  if (result_.has_blocked_by()) trail.Enter(result_.blocked_by());
  // A window may close even as it is observed.
  for (int tries = 0; tries < 3; ++tries) {
    finder.Update().IgnoreError();
    Outlook outlook{.target = *TargetOf(trail.current()),
                    .leased = !batch.IsClosing(trail.current())};
    if (first && !lease_) outlook.earlier.push_back(*first);
    if (SameIdentity(trail.current(), batch.anchor())) outlook.hold_id = batch.hold_id();
    outlook.looks = finder.looks();
    Refresh(outlook, before);
    if (!finder.Update().value_or(false)) break;
    tools_.leases.Release(caller_.name(), result_.observation().id());
    result_.clear_observation();
    result_.clear_refresh_error();
    refreshed_.reset();
  }
  if (refused) return;
  const std::vector<v1::Window> opened = trail.Opened(finder.list());
  result_.mutable_opened_windows()->Add(opened.begin(), opened.end());
  if (result_.no_visible_effect() && first && HasSwitched(*first))
    result_.clear_no_visible_effect();
}

ObserveOptions ActionRun::RefreshOptions() const {
  const v1::Refresh& refresh = request_.refresh();
  ObserveOptions options;
  options.lifetime = tools_.observer.default_lifetime();
  if (lease_) options = lease_->info->options;
  // These were questions to that one observation.
  options.tree.clear_find();
  options.tree.clear_read();
  options.tree.clear_read_element_id();
  options.mode = OrDefault(refresh.mode());
  if (refresh.has_image()) options.image = refresh.image();
  if (refresh.has_tree()) options.tree = refresh.tree();
  return options;
}

std::optional<WindowList> ActionRun::Refresh(const Outlook& outlook, const WindowList& before) {
  metrics::EnterPhase("refresh");
  // They take room in the reply.
  *result_.mutable_approvals() = gate_.approvals();
  ObservationOrder order;
  order.caller = caller_;
  order.session_id = scope_.session.id;
  order.select = [&](const WindowList& list) { return FindAgain(list, outlook.target); };
  order.options = RefreshOptions();
  if (!outlook.leased) order.options.lifetime = Duration::zero();
  order.earlier = named_;
  const std::string& previous = request_.refresh().tree().previous_observation_id();
  if (lease_ && (previous.empty() || !named_.empty())) order.earlier.push_back(*lease_);
  order.earlier.insert(order.earlier.end(), outlook.earlier.begin(), outlook.earlier.end());
  order.looks = outlook.looks;
  order.follows_action = result_.outcome() != v1::OUTCOME_REFUSED;
  order.other_bytes = [&, known = SignedSize(intent_, result_)](const WindowList& list) {
    size_t bytes = known;
    if (!order.follows_action) return bytes;
    for (const v1::Window& window : OpenedWindows(before, list, outlook.target)) {
      // Once in the result, and once as JSON in its receipt.
      bytes += window.ByteSizeLong() + JsonSize(window);
    }
    return bytes;
  };
  order.hold_id = outlook.hold_id;
  absl::StatusOr<ObservationDraft> taken = tools_.observer.Take(order);
  if (!taken.ok()) {
    result_.set_refresh_error(std::string(taken.status().message()));
    return std::nullopt;
  }
  *result_.mutable_observation() = std::move(taken->reply);
  refreshed_ = taken->stored;
  return std::move(taken->list);
}

}  // namespace backseat

#include "coordinator/act/action_run.h"

#include "common/state/journal/receipt.h"
#include "coordinator/access/permissions.h"
#include "coordinator/act/dispatch.h"
#include "coordinator/act/leaseless.h"
#include "coordinator/act/settling.h"
#include "coordinator/leases/holds.h"
#include "coordinator/ops/metrics.h"
#include "coordinator/watch/events/action_events.h"
#include "coordinator/windows/target.h"
#include "google/protobuf/util/json_util.h"

namespace backseat {
namespace {

// No less than the result will take once it is signed, its observation aside.
size_t SignedSize(const Intent& intent, const v1::ActionResult& result) {
  constexpr size_t kLaterFieldsBytes = 1500;
  v1::ActionStatement statement = intent.statement;
  BindResult(result, statement);
  std::string json;
  static_cast<void>(google::protobuf::util::MessageToJsonString(statement, &json));
  return json.size() + result.ByteSizeLong() + kLaterFieldsBytes;
}

ProcessQueue::Scope ScopeOf(const ipc::v1::Target& target) {
  return target.has_window() ? ProcessQueue::Scope(target.window().pid()) : std::nullopt;
}

}  // namespace

ActionRun::ActionRun(const ActionTools& tools, const Caller& caller, const SessionUse& session,
                     const v1::ActRequest& request, Intent intent, Cancelled cancelled)
    : tools_(tools),
      caller_(caller),
      session_(session),
      request_(request),
      intent_(std::move(intent)),
      stopped_(tools.stop.Watch()),
      cancelled_([this, cancelled = std::move(cancelled)] { return stopped_() || cancelled(); }) {}

absl::StatusOr<v1::ActionResult> ActionRun::Run() {
  const std::optional<Lease> lease =
      tools_.leases.Find(intent_.statement.caller(), request_.observation_id());
  // Held until the result is stored, so that a loser of a race can name the winner's outcome.
  std::optional<ProcessQueue::Turn> turn;
  if (lease) {
    intent_.statement.set_observation_receipt_sha256(lease->info->receipt_sha256);
    turn.emplace(tools_.queue, ScopeOf(lease->info->target), cancelled_);
  } else if (request_.observation_id().empty()) {
    turn.emplace(tools_.queue, LeaselessScope(request_), cancelled_);
  }
  if (stopped_()) {
    result_ = RefuseStopped();
  } else if (turn && !turn->taken()) {
    result_ = RefuseCancelled();
  } else {
    RETURN_IF_ERROR(RunInTurn());
  }
  if (stopped_()) AttributeToStop(result_);
  metrics::EnterPhase("store");
  RETURN_IF_ERROR(tools_.journal.Conclude(intent_, refreshed_.get(), result_));
  tools_.events.Publish(ActionEnded(intent_.statement, lease ? &*lease : nullptr, result_));
  return std::move(result_);
}

absl::Status ActionRun::RunInTurn() {
  metrics::EnterPhase("check");
  if (Refusal denied = WhyDenied(caller_, request_)) {
    result_ = *std::move(denied);
    return absl::OkStatus();
  }
  if (request_.observation_id().empty()) {
    RunWithoutLease();
    return absl::OkStatus();
  }
  const std::string& caller = intent_.statement.caller();
  ASSIGN_OR_RETURN(const auto spender, tools_.journal.SpenderOf(caller, request_.observation_id()));
  const std::optional<Lease> lease =
      spender ? std::nullopt : tools_.leases.Claim(caller, request_.observation_id());
  if (lease && lease->state == LeaseState::kOpen) {
    RunClaimed(*lease);
  } else {
    result_ = RefuseLease(lease, spender);
  }
  if (lease && result_.outcome() == v1::OUTCOME_REFUSED && IsStaleView(result_.reason())) {
    Refresh(*lease, lease->hold_id);
  }
  return absl::OkStatus();
}

void ActionRun::RunClaimed(const Lease& lease) {
  const std::string& id = request_.observation_id();
  ServiceLink& input = tools_.services.input;
  ContentGuard guard(tools_.services, SystemClock(), lease, request_);
  Refusal refusal = Check(lease, guard);
  reference_ = guard.TakeReference();
  if (!refusal) {
    metrics::EnterPhase("spend");
    if (const absl::Status spent = tools_.journal.Spend(intent_, *lease.stored); !spent.ok()) {
      refusal = RefuseUnrecorded(spent);
    }
  }
  if (!refusal) tools_.events.Publish(ActionStarted(intent_.statement, &lease));
  ipc::v1::DispatchRequest batch = DispatchFor(lease, request_, Drops(), tools_.private_desktop);
  batch.set_accessibility_only(session_.defaults.accessibility_only());
  *batch.mutable_clipboard() = ClipboardRightsOf(caller_);
  guard.Mark(batch);
  const auto answer = [&](const ipc::v1::GuardQuestion& question) {
    return guard.Answer(question);
  };
  Dispatched dispatched =
      refusal ? Dispatched{*refusal, false} : Dispatch(input, batch, cancelled_, answer);
  result_ = std::move(dispatched.result);
  if (caller_.Has(Scope::kObserve)) guard.Report(result_);
  if (result_.outcome() == v1::OUTCOME_REFUSED) {
    tools_.leases.GiveBack(id);
    return;
  }
  tools_.leases.Spend(id, DeliveryUsed(batch, result_));
  for (const auto& [drop_id, drop] : batch.drop_targets()) {
    tools_.leases.Supersede(drop.target().window().id());
  }
  ReleaseAbandonedHolds(input, tools_.leases);
  if (!request_.refresh().skip()) {
    metrics::EnterPhase("settle");
    std::optional<Effects> effects = Settle(batch);
    Refresh(lease, dispatched.holding ? batch.hold_id() : "");
    if (effects) {
      effects->changed = effects->changed || ControlSwitched(lease);
      effects->retitled =
          result_.observation().has_window() &&
          result_.observation().window().title() != lease.info->target.window().title();
      CreditEffects(batch, *effects, result_);
    }
    ReportDisturbances(batch);
  }
  if (dispatched.holding && !refreshed_) ReleaseHold(input, batch.hold_id());
}

std::optional<bool> ActionRun::AwaitChange(const ipc::v1::Target& target,
                                           std::optional<DesktopPoint> pointer) {
  const bool answers = result_.reason() != v1::REASON_APP_UNRESPONSIVE &&
                       result_.reason() != v1::REASON_SERVICE_LOST;
  const Stillness stillness = AwaitStillness(tools_.services, target, request_.refresh(),
                                             {std::move(reference_), pointer}, answers, cancelled_);
  result_.set_settled(stillness.settled);
  return stillness.changed;
}

std::optional<Effects> ActionRun::Settle(const ipc::v1::DispatchRequest& batch) {
  const std::optional<bool> changed = AwaitChange(batch.target(), LastPointerPlace(batch, result_));
  if (const absl::StatusOr<WindowList> after = tools_.services.ListWindows(caller_); after.ok()) {
    for (v1::Window& window : OpenedWindows(before_, *after, batch.target())) {
      *result_.add_opened_windows() = std::move(window);
    }
  }
  const bool opened = !result_.opened_windows().empty();
  if (!caller_.Has(Scope::kObserve)) result_.clear_opened_windows();
  if (!changed && !opened) return std::nullopt;
  return Effects{.changed = changed.value_or(false), .window_opened = opened};
}

bool ActionRun::ControlSwitched(const Lease& spent) const {
  const std::optional<Lease> fresh =
      tools_.leases.Find(intent_.statement.caller(), result_.observation().id());
  return fresh && fresh->content && AnyControlSwitched(spent.content->nodes, fresh->content->nodes);
}

void ActionRun::ReportDisturbances(const ipc::v1::DispatchRequest& batch) {
  if (batch.delivery() == v1::DELIVERY_FOREGROUND || result_.reason() == v1::REASON_SERVICE_LOST) {
    return;
  }
  ipc::v1::GetDisturbancesRequest request;
  request.set_dispatch_id(batch.dispatch_id());
  const auto seen = tools_.services.input.Call<ipc::v1::GetDisturbancesResponse>(request);
  if (seen.ok() && !seen->disturbances().empty()) {
    *result_.mutable_disturbances() = seen->disturbances();
  }
}

void ActionRun::Refresh(const Lease& lease, const std::string& hold_id) {
  const ObservationInfo& spent = *lease.info;
  const v1::Refresh& refresh = request_.refresh();
  if (refresh.skip()) return;
  metrics::EnterPhase("refresh");
  ObservationOrder order;
  order.caller = caller_;
  order.session_id = session_.id;
  order.select = [&](const WindowList& list) { return FindAgain(list, spent.target); };
  order.options = {
      OrDefault(refresh.mode()), refresh.has_image() ? refresh.image() : spent.options.image,
      refresh.has_tree() ? refresh.tree() : spent.options.tree, spent.options.lifetime};
  const std::string& named = refresh.tree().previous_observation_id();
  // The table may have let go of its tree while the action settled.
  order.previous =
      named.empty() || named == spent.id ? lease : tools_.leases.Find(caller_.name(), named);
  order.other_bytes = SignedSize(intent_, result_);
  order.follows_action = result_.outcome() != v1::OUTCOME_REFUSED;
  order.hold_id = hold_id;
  absl::StatusOr<Observed> observed = tools_.observer.Take(order);
  if (!observed.ok()) {
    result_.set_refresh_error(std::string(observed.status().message()));
    return;
  }
  *result_.mutable_observation() = std::move(observed->reply);
  refreshed_ = std::move(observed->stored);
}

}  // namespace backseat

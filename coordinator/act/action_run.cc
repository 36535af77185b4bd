#include "coordinator/act/action_run.h"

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
      session_(session),
      request_(request),
      intent_(std::move(intent)),
      stopped_(tools.stop.Watch()),
      cancellation_(Cancellation::AnyOf({stopped_, cancellation})) {}

absl::StatusOr<v1::ActionResult> ActionRun::Run() {
  const std::optional<Lease> lease =
      tools_.leases.Find(intent_.statement.caller(), request_.observation_id());
  // Held until the result is stored, so that a loser of a race can name the winner's outcome.
  std::optional<ProcessQueue::Turn> turn;
  if (lease) {
    intent_.statement.set_observation_receipt_sha256(lease->info->receipt_sha256);
    turn.emplace(tools_.queue, ScopeOf(lease->info->target), cancellation_);
  } else if (request_.observation_id().empty()) {
    turn.emplace(tools_.queue, LeaselessScope(request_), cancellation_);
  }
  if (stopped_.cancelled()) {
    result_ = RefuseStopped();
  } else if (turn && !turn->taken()) {
    result_ = RefuseCancelled();
  } else {
    RETURN_IF_ERROR(RunInTurn());
  }
  if (stopped_.cancelled()) AttributeToStop(result_);
  metrics::EnterPhase("store");
  RETURN_IF_ERROR(tools_.journal.Conclude(intent_, refreshed_.get(), result_));
  tools_.events.Publish(ActionEnded(intent_.statement, lease ? &*lease : nullptr, result_));
  return std::move(result_);
}

absl::Status ActionRun::RunInTurn() {
  metrics::EnterPhase("check");
  Refusal refusal = WhyDenied(caller_, request_);
  if (!refusal && !request_.observation_id().empty()) {
    ASSIGN_OR_RETURN(refusal, Claim());
  }
  if (refusal) {
    result_ = *std::move(refusal);
  } else {
    Attempt();
    EndLeases();
  }
  if (result_.outcome() != v1::OUTCOME_REFUSED) {
    Report();
  } else if (lease_ && IsStaleView(result_.reason()) && !request_.refresh().skip()) {
    Refresh(*lease_, lease_->hold_id);
  }
  return absl::OkStatus();
}

absl::StatusOr<Refusal> ActionRun::Claim() {
  const std::string& id = request_.observation_id();
  ASSIGN_OR_RETURN(const auto spender, tools_.journal.SpenderOf(caller_.name(), id));
  if (!spender) lease_ = tools_.leases.Claim(caller_.name(), id);
  if (!lease_ || lease_->state != LeaseState::kOpen) return Refusal(RefuseLease(lease_, spender));
  guard_.emplace(tools_.services, tools_.clock, *lease_, request_);
  return Refusal();
}

void ActionRun::Attempt() {
  Refusal refusal = Check();
  if (!refusal) {
    // Here the lease is spent.
    metrics::EnterPhase("spend");
    const StoredObservation none;
    const absl::Status spent = tools_.journal.Spend(intent_, lease_ ? *lease_->stored : none);
    if (!spent.ok()) refusal = RefuseUnrecorded(spent);
  }
  // A batch that is sent to a service that has gone would be UNKNOWN.
  if (!refusal && call_->IsStale()) refusal = OpenCall();
  if (refusal) {
    result_ = *std::move(refusal);
  } else {
    tools_.events.Publish(ActionStarted(intent_.statement, lease_ ? &*lease_ : nullptr));
    batch_ = lease_ ? DispatchFor(*lease_, request_, Drops(), tools_.private_desktop)
                    : DispatchFor(caller_, request_);
    batch_.set_accessibility_only(session_.defaults.accessibility_only());
    *batch_.mutable_clipboard() = ClipboardRightsOf(caller_);
    if (guard_) guard_->Mark(batch_);
    Dispatched dispatched =
        Dispatch(*call_, batch_, [this](const auto& question) { return guard_->Answer(question); });
    result_ = std::move(dispatched.result);
    holding_ = dispatched.holding;
  }
  if (guard_ && caller_.Has(Scope::kObserve)) guard_->Report(result_);
}

Refusal ActionRun::OpenCall() {
  auto opened = tools_.services.input.OpenDispatch(cancellation_);
  if (!opened.ok()) return RefuseForError(opened.status());
  call_ = *std::move(opened);
  return {};
}

Refusal ActionRun::Check() {
  // First, because it may wait for a restart, and the other checks must be fresh.
  Refusal refusal = OpenCall();
  if (lease_) {
    refusal = First(std::move(refusal), First(WhyNotAuthorized(*lease_, request_),
                                              WhyDenied(caller_, lease_->info->target)));
  }

  CaptureMemory& capture = tools_.observer.capture();
  absl::StatusOr<CaptureMemory::Facts> facts =
      guard_ ? guard_->Compare(capture) : capture.ReadFacts();
  const absl::Status compared = facts.status();
  // The list says best why a window cannot be seen.
  if (absl::IsNotFound(compared) || absl::IsAborted(compared)) facts = capture.ReadFacts();
  if (!facts.ok()) return First(std::move(refusal), RefuseForError(facts.status()));
  before_ = FilterWindows(**facts, caller_.apps());

  const Refusal unlike = lease_ ? WhyNotAsObserved(*lease_->info, before_) : Refusal();
  refusal =
      First(First(std::move(refusal), unlike), lease_ ? WhyNotOnLease() : WhyNotWithoutLease());
  if (guard_ && !(refusal && Outranks(refusal->reason(), v1::REASON_CONTENT_CHANGED))) {
    const absl::StatusOr<Refusal> guarded =
        compared.ok() ? guard_->CheckBefore(before_, Drops()) : compared;
    refusal = First(std::move(refusal), guarded.ok() ? *guarded : RefuseForError(guarded.status()));
  }
  if (cancellation_.cancelled() || !caller_.StillValid().ok())
    refusal = First(std::move(refusal), RefuseCancelled());
  // A dialog often dims its owner; whichever reason leads, name the dialog.
  if (refusal && unlike && unlike->has_blocked_by() && !refusal->has_blocked_by()) {
    *refusal->mutable_blocked_by() = unlike->blocked_by();
    absl::StrAppend(refusal->mutable_message(), ". Also, ", unlike->message());
  }
  return refusal;
}

Refusal ActionRun::WhyNotOnLease() const {
  const auto claims = tools_.sessions.ClaimsAgainst(session_.id);
  Refusal refusal = First(WhyClaimed(claims, lease_->info->target, before_),
                          WhyOffEveryDisplay(*lease_->info, request_, before_));
  for (const auto& [id, drop] : Drops()) {
    refusal = First(std::move(refusal), WhyNotDroppable(id, drop, request_, before_));
    if (drop) refusal = First(std::move(refusal), WhyClaimed(claims, drop->info->target, before_));
  }
  return refusal;
}

Refusal ActionRun::WhyNotWithoutLease() const {
  if (!call_) return {};
  const auto apps = RunningApps(tools_.services.input, before_);
  if (!apps.ok()) return RefuseForError(apps.status());
  return First(WhyNotRunning(request_, before_, *apps),
               WhyClaimed(tools_.sessions.ClaimsAgainst(session_.id), request_, before_));
}

DropLeases ActionRun::Drops() const {
  DropLeases drops;
  for (const v1::Action& action : request_.actions()) {
    const std::string& id = action.drag().drop_observation_id();
    if (!id.empty()) drops[id] = tools_.leases.Find(caller_.name(), id);
  }
  return drops;
}

void ActionRun::EndLeases() {
  LeaseTable& leases = tools_.leases;
  if (result_.outcome() == v1::OUTCOME_REFUSED) {
    if (lease_) leases.GiveBack(lease_->info->id);
    return;
  }
  if (lease_) leases.Spend(lease_->info->id, DeliveryUsed(batch_, result_));
  for (const auto& [id, drop] : batch_.drop_targets())
    leases.Supersede(drop.target().window().id());
  const std::set<int32_t> processes = ProcessesOf(request_);
  for (const WindowFacts& facts : before_.windows) {
    if (processes.contains(facts.window().pid())) leases.Supersede(facts.window().id());
  }
  ReleaseAbandonedHolds(tools_.services.input, leases);
}

void ActionRun::Report() {
  if (!lease_) ReportApps();
  if (!request_.refresh().skip()) {
    metrics::EnterPhase("settle");
    if (lease_) {
      const std::optional<bool> changed = AwaitChange(batch_.target());
      Credit(changed, Refresh(*lease_, holding_ ? batch_.hold_id() : ""));
    } else if (const auto shown = WindowShownBy(result_); shown && caller_.Has(Scope::kObserve)) {
      const auto info = std::make_shared<ObservationInfo>();
      *info->target.mutable_window() = *shown;
      info->options.lifetime = tools_.observer.default_lifetime();
      AwaitChange(info->target);
      Refresh({.info = info}, "");
    } else {
      result_.set_settled(std::ranges::all_of(result_.steps(), [](const v1::StepResult& step) {
        return step.evidence() >= v1::EVIDENCE_WINDOW_CHANGED;
      }));
    }
    if (batch_.delivery() != v1::DELIVERY_FOREGROUND) {
      const std::vector<v1::Disturbance> seen = call_->Finish();
      if (!seen.empty()) result_.mutable_disturbances()->Assign(seen.begin(), seen.end());
    }
  }
  if (holding_ && !refreshed_) ReleaseHold(tools_.services.input, batch_.hold_id());
}

void ActionRun::ReportApps() {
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
  for (v1::Window& window : OpenedWindows(before_, after, every_app)) {
    if (processes.contains(window.pid())) *result_.add_opened_windows() = std::move(window);
  }
}

std::optional<bool> ActionRun::AwaitChange(const ipc::v1::Target& target) {
  const bool answers = result_.reason() != v1::REASON_APP_UNRESPONSIVE &&
                       result_.reason() != v1::REASON_SERVICE_LOST;
  const Baseline baseline{guard_ ? guard_->TakeReference() : "", LastPointerPlace(batch_, result_)};
  const Stillness stillness =
      AwaitStillness(tools_.services.capture, answers ? call_.get() : nullptr, tools_.clock, target,
                     request_.refresh(), baseline, cancellation_);
  result_.set_settled(stillness.settled);
  return stillness.changed;
}

std::optional<WindowList> ActionRun::Refresh(const Lease& lease, const std::string& hold_id) {
  const ObservationInfo& spent = *lease.info;
  const v1::Refresh& refresh = request_.refresh();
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
  order.other_bytes = [this, known = SignedSize(intent_, result_)](const WindowList& list) {
    size_t bytes = known;
    for (const v1::Window& window : OpenedWindows(before_, list, batch_.target())) {
      // Once in the result, and once as JSON in its receipt.
      bytes += window.ByteSizeLong() + JsonSize(window);
    }
    return bytes;
  };
  order.follows_action = result_.outcome() != v1::OUTCOME_REFUSED;
  order.hold_id = hold_id;
  absl::StatusOr<ObservationDraft> taken = tools_.observer.Take(order);
  if (!taken.ok()) {
    result_.set_refresh_error(std::string(taken.status().message()));
    return std::nullopt;
  }
  *result_.mutable_observation() = std::move(taken->reply);
  refreshed_ = taken->stored;
  return std::move(taken->list);
}

void ActionRun::Credit(std::optional<bool> changed, std::optional<WindowList> after) {
  if (!after) after = tools_.services.ListWindows(caller_).value_or(WindowList());
  const std::vector<v1::Window> opened = OpenedWindows(before_, *after, batch_.target());
  if (caller_.Has(Scope::kObserve))
    result_.mutable_opened_windows()->Add(opened.begin(), opened.end());
  if (!changed && opened.empty()) return;
  const v1::Observation& seen = result_.observation();
  const std::optional<Lease> fresh = tools_.leases.Find(caller_.name(), seen.id());
  const bool switched =
      fresh && fresh->content && AnyControlSwitched(lease_->content->nodes, fresh->content->nodes);
  const bool retitled =
      seen.has_window() && seen.window().title() != batch_.target().window().title();
  CreditEffects(batch_, {changed.value_or(false) || switched, !opened.empty(), retitled}, result_);
}

}  // namespace backseat

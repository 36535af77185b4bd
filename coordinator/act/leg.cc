#include "coordinator/act/leg.h"

#include <set>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/base/utf8.h"
#include "common/model/action_traits.h"
#include "coordinator/access/permissions.h"
#include "coordinator/act/lease_checks.h"
#include "coordinator/act/leaseless.h"
#include "coordinator/act/settling.h"
#include "coordinator/ops/metrics.h"
#include "coordinator/windows/app_list.h"
#include "coordinator/windows/window_selector.h"

namespace backseat {

Leg::Leg(const ActionScope& scope, std::optional<Lease> lease, v1::ActRequest request)
    : scope_(scope), request_(std::move(request)), lease_(std::move(lease)) {
  if (lease_) guard_.emplace(tools_.services, tools_.clock, *lease_, request_);
}

void Leg::Run(const std::function<Refusal()>& commit) {
  metrics::EnterPhase("check");
  Refusal refusal = Check();
  if (!refusal && shown_) {
    refusal = shown_->WhyVoid();
    unchanged_at_ = tools_.clock.Now();
  }
  if (!refusal) refusal = commit();
  // A batch that is sent to a service that has gone would be UNKNOWN.
  if (!refusal && call_->IsStale()) refusal = OpenCall();
  if (refusal) {
    sent_.result = *std::move(refusal);
  } else {
    MakeBatch();
    sent_ = Dispatch(*call_, batch_, std::bind_front(&Leg::Answer, this));
    // Nothing after this learns a secret, or its length.
    *batch_.mutable_actions() = request_.actions();
    for (int i = 0; i < sent_.result.steps_size(); ++i) {
      if (!request_.actions(i).type_text().secret().empty())
        sent_.result.mutable_steps(i)->clear_sent_count();
    }
  }
  if (guard_ && caller_.Has(Scope::kObserve)) guard_->Report(sent_.result);
}

void Leg::StandFor(const std::optional<v1::Action>& step) {
  meant_.emplace();
  if (step) *meant_->Add() = *step;
}

void Leg::MakeBatch() {
  batch_ = lease_ ? DispatchFor(*lease_, request_, Drops(), tools_.private_desktop)
                  : DispatchFor(caller_, request_);
  batch_.set_accessibility_only(scope_.session.defaults.accessibility_only());
  batch_.set_needs_field(needs_field_);
  *batch_.mutable_clipboard() = ClipboardRightsOf(caller_);
  if (guard_) guard_->Mark(batch_);
  const auto press = std::ranges::find_if(request_.actions(), PressesOrTypes);
  if (shown_ && press != request_.actions().end() && !batch_.has_guarded()) {
    batch_.mutable_guarded()->set_index(static_cast<int>(press - request_.actions().begin()));
    batch_.mutable_guarded()->set_checked_nanos(Duration(unchanged_at_.time_since_epoch()).count());
  }
  for (v1::Action& action : *batch_.mutable_actions()) {
    if (action.type_text().secret().empty()) continue;
    action.mutable_type_text()->set_text(secrets_.at(action.type_text().secret()).value());
    tools_.observer.covers().Note(batch_.target().window());
  }
}

Refusal Leg::Answer(const ipc::v1::GuardQuestion& question) {
  Refusal refusal = guard_ && GuardedStep(request_) ? guard_->Answer(question) : Refusal();
  return refusal || !shown_ ? refusal : shown_->WhyVoid(question, batch_.guarded().index());
}

Refusal Leg::WhyNoSecrets() {
  for (const v1::Action& action : request_.actions()) {
    const std::string& name = action.type_text().secret();
    if (name.empty()) continue;
    absl::StatusOr<SecretStore::Secrets> read = tools_.secrets.Read();
    if (!read.ok())
      return Refuse(v1::REASON_ACTION_UNAVAILABLE, std::string(read.status().message()));
    const auto found = read->find(name);
    if (found == read->end()) {
      std::string names;
      for (const auto& [known, stored] : *read)
        absl::StrAppend(&names, names.empty() ? "; choose among " : ", ", known);
      return Refuse(
          v1::REASON_ACTION_UNAVAILABLE,
          absl::StrCat(
              "no secret is called ", Quote(name),
              names.empty() ? "; a person can store one with `backseat store-secret`" : names));
    }
    const auto& apps = found->second.secret().apps();
    const ipc::v1::Target& target = lease_->info->target;
    if (!target.has_window() || !IsAppAmong({apps.begin(), apps.end()}, target.window())) {
      return Refuse(v1::REASON_POLICY_DENIED,
                    absl::StrCat("the secret ", Quote(name),
                                 " goes only to a window of the apps that "
                                 "it was stored for; `backseat secrets` names them"));
    }
    secrets_.insert(*found);
  }
  return {};
}

Refusal Leg::Vet() {
  Refusal refusal = Check();
  if (!refusal && guard_) refusal = guard_->deferred();
  if (refusal && guard_ && caller_.Has(Scope::kObserve)) guard_->Report(*refusal);
  return refusal;
}

Refusal Leg::OpenCall() {
  auto opened = tools_.services.input.OpenDispatch(scope_.cancellation);
  if (!opened.ok()) return RefuseForError(opened.status());
  call_ = *std::move(opened);
  return {};
}

Refusal Leg::Check() {
  // First, because it may wait for a restart, and the other checks must be fresh.
  Refusal refusal = OpenCall();
  if (lease_) {
    refusal = First(std::move(refusal), First(WhyNotAuthorized(*lease_, request_),
                                              WhyDenied(caller_, lease_->info->target)));
  }

  if (lease_) refusal = First(std::move(refusal), WhyNoSecrets());
  CaptureMemory& capture = tools_.observer.capture();
  absl::StatusOr<CaptureMemory::Facts> facts =
      guard_ ? guard_->Compare(capture) : capture.ReadFacts();
  const absl::Status compared = facts.status();
  // The list says best why a window cannot be seen.
  if (absl::IsNotFound(compared) || absl::IsAborted(compared)) facts = capture.ReadFacts();
  if (!facts.ok()) return First(std::move(refusal), RefuseForError(facts.status()));
  before_ = FilterWindows(**facts, caller_.apps());
  // The input service checks each step too, but on a Mac it sees no titles.
  if (lease_ && lease_->info->target.has_display() && !AppFilter().AllowsWholeScreen(**facts)) {
    refusal = First(std::move(refusal), Refuse(v1::REASON_POLICY_DENIED,
                                               "the console is on the screen, and input to a "
                                               "display could reach it; act on a window"));
  }

  const Refusal unlike = lease_ ? WhyNotAsObserved(*lease_->info, before_) : Refusal();
  refusal =
      First(First(std::move(refusal), unlike), lease_ ? WhyNotOnLease() : WhyNotWithoutLease());
  if (guard_ && !(refusal && Outranks(refusal->reason(), v1::REASON_CONTENT_CHANGED))) {
    const absl::StatusOr<Refusal> guarded =
        compared.ok() ? guard_->CheckBefore(before_, Drops()) : compared;
    refusal = First(std::move(refusal), guarded.ok() ? *guarded : RefuseForError(guarded.status()));
  }
  if (scope_.cancellation.cancelled() || !caller_.StillValid().ok())
    refusal = First(std::move(refusal), RefuseCancelled());
  // A dialog often dims its owner; whichever reason leads, name the dialog.
  if (refusal && unlike && unlike->has_blocked_by() && !refusal->has_blocked_by()) {
    *refusal->mutable_blocked_by() = unlike->blocked_by();
    absl::StrAppend(refusal->mutable_message(), ". Also, ", unlike->message());
  }
  return refusal;
}

Refusal Leg::WhyNotOnLease() const {
  const auto claims = tools_.sessions.ClaimsAgainst(scope_.session.id);
  Refusal refusal = First(WhyClaimed(claims, lease_->info->target, before_),
                          WhyOffEveryDisplay(*lease_->info, request_, before_));
  for (const auto& [id, drop] : Drops()) {
    refusal = First(std::move(refusal), WhyNotDroppable(id, drop, request_, before_));
    if (drop) refusal = First(std::move(refusal), WhyClaimed(claims, drop->info->target, before_));
  }
  return refusal;
}

Refusal Leg::WhyNotWithoutLease() const {
  if (!call_) return {};
  const auto apps = RunningApps(tools_.services.input, before_);
  if (!apps.ok()) return RefuseForError(apps.status());
  return First(WhyNotRunning(request_, before_, *apps),
               WhyClaimed(tools_.sessions.ClaimsAgainst(scope_.session.id), request_, before_));
}

DropLeases Leg::Drops() const {
  DropLeases drops;
  for (const v1::Action& action : request_.actions()) {
    const std::string& id = action.drag().drop_observation_id();
    if (!id.empty()) drops[id] = tools_.leases.Find(caller_.name(), id);
  }
  return drops;
}

void Leg::SupersedeOthers() const {
  LeaseTable& leases = tools_.leases;
  for (const auto& [id, drop] : batch_.drop_targets()) {
    leases.Supersede(drop.target().window().id());
  }
  const std::set<int32_t> processes = ProcessesOf(request_);
  for (const WindowFacts& facts : before_.windows) {
    if (processes.contains(facts.window().pid())) leases.Supersede(facts.window().id());
  }
  ReleaseAbandonedHolds(tools_.services.input, leases);
}

DispatchCall* Leg::AnsweringCall() const {
  const v1::Reason reason = sent_.result.reason();
  const bool answers = reason != v1::REASON_APP_UNRESPONSIVE && reason != v1::REASON_SERVICE_LOST;
  return answers ? call_.get() : nullptr;
}

std::optional<bool> Leg::AwaitChange(const v1::Refresh& bounds) {
  metrics::EnterPhase("settle");
  const Baseline baseline{guard_ ? guard_->TakeReference() : "",
                          LastPointerPlace(batch_, sent_.result)};
  const Stillness stillness =
      AwaitStillness(tools_.services.capture, AnsweringCall(), tools_.clock, batch_.target(),
                     bounds, baseline, scope_.cancellation);
  sent_.result.set_settled(stillness.settled);
  return stillness.changed;
}

void Leg::AwaitStill(const v1::Window& window, const v1::Refresh& bounds) {
  metrics::EnterPhase("settle");
  ipc::v1::Target target;
  *target.mutable_window() = window;
  sent_.result.set_settled(AwaitStillness(tools_.services.capture, AnsweringCall(), tools_.clock,
                                          target, bounds, {}, scope_.cancellation)
                               .settled);
}

bool Leg::AwaitRest(const v1::Window& window, Duration timeout) {
  DispatchCall* call = AnsweringCall();
  return call != nullptr && call->AwaitRest(window, timeout);
}

void Leg::Finish() {
  if (batch_.delivery() == v1::DELIVERY_FOREGROUND) return;
  const std::vector<v1::Disturbance> seen = call_->Finish();
  if (!seen.empty()) sent_.result.mutable_disturbances()->Assign(seen.begin(), seen.end());
}

}  // namespace backseat

// What ActionRun checks between claiming a lease and spending it.

#include <future>

#include "absl/strings/str_cat.h"
#include "backseat/ipc/v1/control.pb.h"
#include "coordinator/access/permissions.h"
#include "coordinator/act/action_run.h"
#include "coordinator/leases/session_rules.h"
#include "coordinator/windows/target.h"

namespace backseat {
namespace {

// After a longer wait, what was checked meanwhile is no longer fresh.
constexpr Duration kPromptAnswer = std::chrono::milliseconds(50);

absl::Status Greet(ServiceLink& service, const CallOptions& options = {}) {
  return service.Call<ipc::v1::HelloResponse>(ipc::v1::HelloRequest(), options).status();
}

}  // namespace

Refusal ActionRun::Check(const Lease& lease, ContentGuard& guard) {
  // Mostly no window has changed since the latest survey, and then one round of calls is enough.
  const CaptureMemory::SharedSurvey earlier = tools_.observer.LatestSurvey();
  if (!earlier) return CheckAfresh(lease, guard);
  before_ = FilterWindows(*earlier, caller_.apps());
  if (WhyNotAllowed(lease) || WhyNotAsObserved(*lease.info, before_) || WhyOutOfReach(lease)) {
    return CheckAfresh(lease, guard);
  }
  std::future<absl::Status> input_alive = std::async(
      std::launch::async, [&] { return Greet(tools_.services.input, {.timeout = kPromptAnswer}); });
  const absl::StatusOr<Refusal> guarded = guard.CheckBefore(before_, Drops(), earlier->digest());
  if (!input_alive.get().ok() || absl::IsAborted(guarded.status()))
    return CheckAfresh(lease, guard);
  const Refusal refusal = guarded.ok() ? *guarded : RefuseForError(guarded.status());
  return cancelled_() ? First(refusal, RefuseCancelled()) : refusal;
}

Refusal ActionRun::CheckAfresh(const Lease& lease, ContentGuard& guard) {
  // First, because it may wait for a restart, and the other checks must be fresh.
  const absl::Status input_alive = Greet(tools_.services.input);
  Refusal refusal = WhyNotAllowed(lease);
  if (!input_alive.ok()) refusal = First(std::move(refusal), RefuseForError(input_alive));

  absl::StatusOr<WindowList> list = tools_.services.ListWindows(caller_);
  if (!list.ok()) return First(std::move(refusal), RefuseForError(list.status()));
  before_ = *std::move(list);
  const Refusal unlike = WhyNotAsObserved(*lease.info, before_);
  refusal = First(First(std::move(refusal), unlike), WhyOutOfReach(lease));
  if (!refusal || refusal->reason() > v1::REASON_CONTENT_CHANGED) {
    const absl::StatusOr<Refusal> guarded = guard.CheckBefore(before_, Drops(), "");
    refusal = First(std::move(refusal), guarded.ok() ? *guarded : RefuseForError(guarded.status()));
  }
  if (cancelled_()) refusal = First(std::move(refusal), RefuseCancelled());
  // A dialog often dims its owner; whichever reason leads, name the dialog.
  if (refusal && unlike && unlike->has_blocked_by() && !refusal->has_blocked_by()) {
    *refusal->mutable_blocked_by() = unlike->blocked_by();
    absl::StrAppend(refusal->mutable_message(), ". Also, ", unlike->message());
  }
  return refusal;
}

Refusal ActionRun::WhyNotAllowed(const Lease& lease) const {
  return First(WhyNotAuthorized(lease, request_), WhyDenied(caller_, lease.info->target));
}

Refusal ActionRun::WhyOutOfReach(const Lease& lease) const {
  return First(
      First(WhyClaimed(tools_.sessions.ClaimsAgainst(session_.id), lease.info->target, before_),
            WhyOffEveryDisplay(*lease.info, request_, before_)),
      WhyNoDrop());
}

DropLeases ActionRun::Drops() const {
  DropLeases drops;
  for (const v1::Action& action : request_.actions()) {
    const std::string& id = action.drag().drop_observation_id();
    if (!id.empty()) drops[id] = tools_.leases.Find(intent_.statement.caller(), id);
  }
  return drops;
}

Refusal ActionRun::WhyNoDrop() const {
  Refusal refusal;
  for (const auto& [id, drop] : Drops()) {
    refusal = First(std::move(refusal), WhyNotDroppable(id, drop, request_, before_));
    if (!drop) continue;
    refusal = First(std::move(refusal), WhyClaimed(tools_.sessions.ClaimsAgainst(session_.id),
                                                   drop->info->target, before_));
  }
  return refusal;
}

}  // namespace backseat

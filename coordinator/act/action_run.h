#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>

#include "coordinator/act/dispatch.h"
#include "coordinator/act/evidence.h"
#include "coordinator/act/guard/content_guard.h"
#include "coordinator/act/lease_checks.h"
#include "coordinator/act/process_queue.h"
#include "coordinator/act/stop/stop_switch.h"
#include "coordinator/journal/journal.h"
#include "coordinator/leases/session_table.h"
#include "coordinator/observe/observer.h"
#include "coordinator/watch/events/event_hub.h"

namespace backseat {

// What every action works with.
struct ActionTools {
  Services services;
  LeaseTable& leases;
  ProcessQueue& queue;
  Journal& journal;
  Observer& observer;
  const StopSwitch& stop;
  EventHub& events;
  SessionTable& sessions;
  const Clock& clock;
  // Nobody sits at it.
  bool private_desktop = false;
};

// The life of one new request, with or without a lease, from its turn to its stored result.
class ActionRun {
 public:
  ActionRun(const ActionTools& tools, const Caller& caller, const SessionUse& session,
            const v1::ActRequest& request, Intent intent, const Cancellation& cancellation);

  // An error only when the journal fails. If input was sent, the intent stays in
  // the journal and becomes UNKNOWN.
  absl::StatusOr<v1::ActionResult> Run();

 private:
  absl::Status RunInTurn();
  // Sets `lease_`, and says why this request cannot have it.
  absl::StatusOr<Refusal> Claim();
  // The result says whether anything was sent.
  void Attempt();
  Refusal OpenCall();
  // All that stands between a claim and a spend.
  Refusal Check();
  Refusal WhyNotOnLease() const;
  Refusal WhyNotWithoutLease() const;
  // The observations that the batch's drags end on, by id.
  DropLeases Drops() const;
  void EndLeases();

  // Adds to the result what the batch has done.
  void Report();
  // Adds the windows of the processes that the batch names, and of those that it launched.
  void ReportApps();
  // Returns once the target has settled, with Stillness::changed.
  std::optional<bool> AwaitChange(const ipc::v1::Target& target);
  // Observes what `lease` has seen, which need have only its info. Gives the windows at that time.
  std::optional<WindowList> Refresh(const Lease& lease, const std::string& hold_id);
  void Credit(std::optional<bool> changed, std::optional<WindowList> after);

  const ActionTools& tools_;
  const Caller& caller_;
  const SessionUse& session_;
  const v1::ActRequest& request_;
  Intent intent_;
  const Cancellation stopped_;
  // Also by a stop.
  const Cancellation cancellation_;
  // Both are absent for actions that take no lease.
  std::optional<Lease> lease_;
  std::optional<ContentGuard> guard_;
  std::unique_ptr<DispatchCall> call_;
  // The desktop just before the dispatch.
  WindowList before_;
  ipc::v1::Batch batch_;
  bool holding_ = false;
  v1::ActionResult result_;
  std::shared_ptr<const StoredObservation> refreshed_;
};

}  // namespace backseat

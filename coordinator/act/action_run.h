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
  // Nobody sits at it.
  bool private_desktop = false;
};

// The life of one new request, from its turn to its stored result.
class ActionRun {
 public:
  ActionRun(const ActionTools& tools, const Caller& caller, const SessionUse& session,
            const v1::ActRequest& request, Intent intent, Cancelled cancelled);

  // An error only when the journal fails. If input was sent, the intent stays in
  // the journal and becomes UNKNOWN.
  absl::StatusOr<v1::ActionResult> Run();

 private:
  absl::Status RunInTurn();
  void RunClaimed(const Lease& lease);
  // Returns once the target has settled, with Stillness::changed.
  std::optional<bool> AwaitChange(const ipc::v1::Target& target,
                                  std::optional<DesktopPoint> pointer = std::nullopt);
  // Absent if the target could not be seen.
  std::optional<Effects> Settle(const ipc::v1::DispatchRequest& batch);
  // Between the spent observation's tree and the refreshed one's.
  bool ControlSwitched(const Lease& spent) const;
  void ReportDisturbances(const ipc::v1::DispatchRequest& batch);
  // Of what `lease` has seen. It need have only its sighting.
  void Refresh(const Lease& lease, const std::string& hold_id);

  Refusal Check(const Lease& lease, ContentGuard& guard);
  Refusal CheckAfresh(const Lease& lease, ContentGuard& guard);
  Refusal WhyNotAllowed(const Lease& lease) const;
  Refusal WhyOutOfReach(const Lease& lease) const;
  // The observations that the batch's drags end on, by id.
  DropLeases Drops() const;
  Refusal WhyNoDrop() const;

  void RunWithoutLease();
  Refusal CheckWithoutLease();
  // Adds the windows of these processes, and of those that were launched.
  void ReportApps(std::set<int32_t> processes);

  const ActionTools& tools_;
  const Caller& caller_;
  const SessionUse& session_;
  const v1::ActRequest& request_;
  Intent intent_;
  const Cancelled stopped_;
  // Also by a stop.
  const Cancelled cancelled_;

  // The desktop and the target's pixels just before the dispatch.
  WindowList before_;
  std::string reference_;

  v1::ActionResult result_;
  std::shared_ptr<const StoredObservation> refreshed_;
};

}  // namespace backseat

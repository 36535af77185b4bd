#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "backseat/v1/desktop.pb.h"
#include "coordinator/access/refusal.h"
#include "coordinator/act/action_tools.h"
#include "coordinator/act/asks/approval_gate.h"
#include "coordinator/act/follow/followed_batch.h"
#include "coordinator/act/leg.h"

namespace backseat {

// The life of one new request, with or without a lease, from its turn to its stored result.
class ActionRun : private LegHost, private ApprovalGate::Host {
 public:
  ActionRun(const ActionTools& tools, const Caller& caller, const SessionUse& session,
            const v1::ActRequest& request, Intent intent, const Cancellation& cancellation);

  // An error only when the journal fails. If input was sent, the intent stays in
  // the journal and becomes UNKNOWN. `names_only_app` says that the request's window is merely the
  // frontmost of the app that the caller named.
  absl::StatusOr<v1::ActionResult> Run(bool names_only_app);

 private:
  // What the result's observation is to show.
  struct Outlook {
    ipc::v1::Target target;
    // Those from which it may take its ids and its diff, besides the ones that the request names.
    std::vector<Lease> earlier = {};
    std::vector<Lease> looks = {};
    // What stays down under its lease.
    std::string hold_id = {};
    bool leased = true;
  };

  void Send(Leg& leg) override;
  bool TakeTurn(const v1::Window& window) override;
  std::optional<Instant> StandAside() override;
  Refusal ComeBack() override;

  absl::Status RunInTurn();
  // Sets `lease_`, and says why this request cannot have it.
  absl::StatusOr<Refusal> Claim();
  // Records the intent, the first time. `seen` is what the leg goes by.
  Refusal Commit(const std::optional<Lease>& seen);
  void SpendLease(v1::Delivery delivery);
  void GiveLeaseBack();
  // After a refusal that a new look may cure.
  void RefreshIfStale(const WindowList& before);

  // A batch that stays with its lease's target, or takes no lease.
  void RunPlain();
  void Report(Leg& leg);
  // Adds the windows of the processes that the batch names, and of those that it launched.
  void ReportApps(const WindowList& before);
  void Credit(Leg& leg, std::optional<bool> changed, std::optional<WindowList> after);

  // A batch that follows dialogs.
  void RunFollowed();
  void ReportFollowed(Finder& finder, const FollowedBatch& batch, const WindowList& before);

  // Whether the result's observation has a control checked or the like that `before` has not.
  bool HasSwitched(const Lease& before) const;
  ObserveOptions RefreshOptions() const;
  // Gives the windows at the time of the observation.
  std::optional<WindowList> Refresh(const Outlook& outlook, const WindowList& before);

  const ActionTools& tools_;
  const Caller& caller_;
  const v1::ActRequest& request_;
  Intent intent_;
  const Cancellation stopped_;
  const Cancellation taken_over_;
  // Also by either.
  const Cancellation cancellation_;
  const ActionScope scope_;
  ApprovalGate gate_{scope_, request_, *this};

  // Held until the result is stored, so that a loser of a race can name the winner's outcome.
  std::optional<ProcessQueue::Turn> turn_;
  ProcessQueue::Scope turn_scope_;
  // The caller's, once it is claimed.
  std::optional<Lease> lease_;
  // What the first step went by.
  std::optional<Lease> first_seen_;
  // Those that the request names, as they were before the table could forget their trees.
  std::vector<Lease> named_;
  bool names_only_app_ = false;
  bool committed_ = false;
  bool lease_claimed_ = false;
  bool lease_spent_ = false;
  v1::ActionResult result_;
  std::shared_ptr<const StoredObservation> refreshed_;
};

}  // namespace backseat

#pragma once

#include <string>

#include "coordinator/access/caller.h"
#include "coordinator/act/action_run.h"
#include "coordinator/act/running_requests.h"
#include "coordinator/windows/app_list.h"

namespace backseat {

// Gives each request one answer, for good: a new one runs, and a repeat gets
// what was stored. Thread-safe. Requests must be well formed.
class ActHandler {
 public:
  ActHandler(ActionTools tools, std::string secret) : tools_(tools), secret_(std::move(secret)) {}

  absl::StatusOr<v1::ActResponse> Act(const Call& call, v1::ActRequest request);
  // `hung_up` tells when the call is gone.
  absl::StatusOr<v1::ActionResult> Get(const std::string& caller,
                                       const v1::GetActionRequest& request,
                                       const Cancellation& hung_up);
  absl::Status Cancel(const std::string& caller, const std::string& request_id);
  // For a server that is stopping.
  void CancelAll() { running_.CancelAll(); }

 private:
  const ActionTools tools_;
  const std::string secret_;
  RunningRequests running_;
  LaunchedApps launched_;
};

}  // namespace backseat

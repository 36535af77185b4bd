#pragma once

#include "backseat/v1/desktop.pb.h"
#include "coordinator/access/approvers.h"
#include "coordinator/act/action_tools.h"

namespace backseat {

// The calls by which agents ask, and a person answers and takes over. Thread-safe. Requests must
// have passed CheckRequest.
class PersonCalls {
 public:
  PersonCalls(const ActionTools& tools, Approvers& approvers)
      : tools_(tools), approvers_(approvers) {}

  absl::StatusOr<v1::AskForHelpResponse> Serve(const Call&, const v1::AskForHelpRequest&);
  absl::StatusOr<v1::ListAsksResponse> Serve(const Call&, const v1::ListAsksRequest&);
  absl::StatusOr<v1::AnswerResponse> Serve(const Call&, const v1::AnswerRequest&);
  absl::StatusOr<v1::TakeOverResponse> Serve(const Call&, const v1::TakeOverRequest&);
  absl::StatusOr<v1::SendInputResponse> Serve(const Call&, const v1::SendInputRequest&);
  absl::StatusOr<v1::HandBackResponse> Serve(const Call&, const v1::HandBackRequest&);

 private:
  absl::StatusOr<ipc::v1::Target> FindTarget(const Caller& caller,
                                             const v1::SendInputRequest& request) const;

  const ActionTools tools_;
  Approvers& approvers_;
};

}  // namespace backseat

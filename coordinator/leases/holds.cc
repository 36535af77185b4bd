#include "coordinator/leases/holds.h"

#include "backseat/ipc/v1/input.pb.h"
#include "spdlog/spdlog.h"

namespace backseat {

void ReleaseHold(ServiceLink& input, const std::string& hold_id) {
  ipc::v1::ReleaseHoldRequest request;
  request.set_hold_id(hold_id);
  const absl::Status status = input.Call(request).status();
  if (!status.ok()) spdlog::warn("cannot release a hold: {}", std::string(status.message()));
}

void ReleaseAbandonedHolds(ServiceLink& input, LeaseTable& leases) {
  for (const std::string& hold_id : leases.Sweep()) ReleaseHold(input, hold_id);
}

}  // namespace backseat

#pragma once

#include "backseat/ipc/v1/input.pb.h"
#include "backseat/v1/desktop.pb.h"
#include "coordinator/leases/lease.h"
#include "coordinator/links/service_link.h"

namespace backseat {

// What the input service is to do for a request that the lease authorizes.
ipc::v1::DispatchRequest DispatchFor(const Lease& lease, const v1::ActRequest& request);

struct Dispatched {
  // The outcome, the steps and the disturbances.
  v1::ActionResult result;
  // The batch's hold has something down.
  bool holding = false;
};

// Grants the batch, once, and waits for the report. Without one it is UNKNOWN.
Dispatched Dispatch(ServiceLink& input, const ipc::v1::DispatchRequest& batch,
                    const Cancelled& cancelled);

}  // namespace backseat

#pragma once

#include <string>

#include "coordinator/ipc/service_link.h"
#include "coordinator/leases/lease_table.h"

namespace backseat {

// Lets up a hold's buttons and keys. If the input service cannot be reached, its
// restart or its next fence does that.
void ReleaseHold(ServiceLink& input, const std::string& hold_id);

// Does so for every hold whose lease has ended.
void ReleaseAbandonedHolds(ServiceLink& input, LeaseTable& leases);

}  // namespace backseat

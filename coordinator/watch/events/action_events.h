#pragma once

#include "backseat/v1/event.pb.h"
#include "coordinator/leases/lease.h"

namespace backseat {

// `statement` has no typed text, and neither have these. `lease` is null where there is none.
v1::Event ActionStarted(const v1::ActionStatement& statement, const Lease* lease);
v1::Event ActionEnded(const v1::ActionStatement& statement, const Lease* lease,
                      const v1::ActionResult& result);

}  // namespace backseat

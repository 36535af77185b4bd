#pragma once

#include <optional>

#include "absl/status/status.h"
#include "backseat/v1/desktop.pb.h"
#include "coordinator/leases/lease.h"
#include "coordinator/windows/window_filter.h"

// The pure part of deciding whether an action may run.
namespace backseat {

// An ActionResult whose outcome is REFUSED; absent when there is nothing against it.
using Refusal = std::optional<v1::ActionResult>;

v1::ActionResult Refuse(v1::Reason reason, std::string message);
// The one that the API puts first.
Refusal First(Refusal a, Refusal b);

// For a lease that is not open. `lease` is absent if the table has none, and
// `spender` if the journal has none.
v1::ActionResult RefuseLease(const std::optional<Lease>& lease,
                             const std::optional<v1::EarlierAction>& spender);
// The batch against what the lease authorizes.
Refusal WhyNotAuthorized(const Lease& lease, const v1::ActRequest& request);
// The drags that end on the observation `id` against its lease, and against the desktop.
Refusal WhyNotDroppable(const std::string& id, const std::optional<Lease>& drop,
                        const v1::ActRequest& request, const Scene& scene);
// The batch's moves and resizes against the displays.
Refusal WhyOffEveryDisplay(const Sighting& sighting, const v1::ActRequest& request,
                           const Scene& scene);
// The desktop against what was observed.
Refusal WhyNotAsObserved(const Sighting& sighting, const Scene& scene);
v1::ActionResult RefuseCancelled();
// For an intent that the journal could not take.
v1::ActionResult RefuseUnrecorded(const absl::Status& error);
// For a call to a service that failed before anything was sent.
v1::ActionResult RefuseForError(const absl::Status& error);

// Never unspecified.
v1::Delivery DeliveryOf(const Sighting& sighting, const v1::ActRequest& request);
// A fresh observation is the cure for this reason.
bool IsStaleView(v1::Reason reason);

}  // namespace backseat

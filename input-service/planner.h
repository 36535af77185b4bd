#pragma once

#include <functional>
#include <vector>

#include "absl/status/statusor.h"
#include "input-service/event.h"
#include "input-service/route_choice.h"

namespace backseat {

// Takes a point of an action to the desktop.
using PointMap = std::function<DesktopPoint(const v1::Point&)>;

// The events of one pointer, key or wait action, paced for `route`. `pointer` is where the last
// action left the pointer. Fails for an action on an element, and for a name that is no key's.
absl::StatusOr<std::vector<Event>> PlanEvents(const v1::Action& action, Route route,
                                              const PointMap& to_desktop, DesktopPoint pointer);

}  // namespace backseat

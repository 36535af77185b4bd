#pragma once

#include <functional>
#include <vector>

#include "absl/status/statusor.h"
#include "input-service/dispatch/route_choice.h"
#include "input-service/step.h"

namespace backseat {

// Takes a point of an action to the desktop.
using PointMap = std::function<DesktopPoint(const v1::Point&)>;

// Long enough for an app that looks at the devices 30 times a second to see how they are.
inline constexpr Duration kPolledPhase = std::chrono::milliseconds(40);

// How a step's events are spread over time.
struct Pace {
  // A button stays down for a frame.
  bool holds_buttons = false;
  // The pointer rests for a frame before a press, and modifiers go down before it and come up
  // after it, as keys of their own.
  bool approaches = false;
  // The same for a chord. And each frame counts from when the app has read what came before.
  bool polled = false;
  // A character above U+FFFF is typed as its two surrogates.
  bool splits_characters = false;
  // Those that are down already, and stay so.
  ModifierSet held = {};
};

Pace PaceOf(Route route, const ToolkitQuirks& quirks, ModifierSet held);

// The events of one pointer, key or wait action. `pointer` is where the last action left the
// pointer. Fails for an action on an element, and for a name that is no key's.
absl::StatusOr<std::vector<Event>> PlanEvents(const v1::Action& action, const Pace& pace,
                                              const PointMap& to_desktop, DesktopPoint pointer);

}  // namespace backseat

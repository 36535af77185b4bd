#pragma once

#include <cstdint>
#include <optional>

#include "absl/strings/string_view.h"
#include "backseat/ipc/v1/input.pb.h"
#include "input-service/dispatch/toolkit.h"
#include "input-service/step.h"

namespace backseat {

enum class Route : uint8_t {
  // Made-up events, addressed to the window.
  kSentEvent,
  // Real events from a pointer or a keyboard of our own, which the person does not see.
  kVirtualPointer,
  kVirtualKeyboard,
  // On macOS: events that are posted to the window's process.
  kPidEvent,
  // The person's own pointer and keyboard.
  kForeground,
};

// As StepResult.route has it. Callers rely on these.
absl::string_view RouteName(Route route);

// A wrong route fails in silence, so this gives only those that the toolkit matrix has tested.
// `keys_down` says that an earlier step has left a key down.
std::optional<Route> ProvenRoute(Toolkit toolkit, const v1::Action& action, bool keys_down = false);

// The proven route, or else the unproven one that the request names. None in the foreground.
std::optional<Route> BackgroundRoute(const ipc::v1::DispatchRequest& request, Toolkit toolkit,
                                     const v1::Action& action, bool keys_down = false);

// Whether the real devices may carry what no background route does.
bool MayUseSeat(const ipc::v1::DispatchRequest& request);

// For an action that has no background route.
Halt NoBackgroundRoute(const v1::Action& action);

}  // namespace backseat

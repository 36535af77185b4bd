#pragma once

#include <cstdint>
#include <limits>
#include <optional>

#include "absl/strings/string_view.h"
#include "backseat/ipc/v1/input.pb.h"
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
  // On Wayland: events that the app's proxy adds to the compositor's.
  kProxy,
  // On macOS: what the events would do, done through the element that they would reach.
  kStandIn,
};

// As StepResult.route has it. Callers rely on these.
absl::string_view RouteName(Route route);

// A wrong route fails in silence, so these are only those that the toolkit matrix has tested.
struct ProvenRoutes {
  // Also a move.
  std::optional<Route> click;
  // Also a button that is held.
  std::optional<Route> drag;
  std::optional<Route> wheel;
  std::optional<Route> keys;
  // Whether the first two, and the wheel, also arrive with keys down.
  bool buttons_take_keys = true;
  bool wheel_takes_keys = true;
  // Tried for a step that these refuse.
  std::optional<Route> stand_in = {};
};

// How an app's toolkit reads input, as its back end tells. The defaults are for one that is not
// known: it has each quirk that it does no harm to allow for.
struct ToolkitQuirks {
  // Which toolkit, for the back end's own use.
  uint8_t id = 0;
  ProvenRoutes routes = {};
  // Its apps look at the devices once a frame, and may take long over one.
  bool polls = true;
  // It gives keys to whichever of the app's windows it last saw get the focus.
  bool shares_focus = true;
  // Its tree names the control that has the focus.
  bool names_focus = false;
  // It may ask the server where the pointer is, or grab the one that the server names.
  bool asks_for_pointer = true;
  // It may start drag and drop, and then asks the server what lies under the pointer.
  bool drags_and_drops = true;
  // It keeps only 16 bits of a typed character, so a greater one is typed as a surrogate pair.
  bool cuts_characters = false;
  // How far apart two clicks may be and still count as a double click, in desktop units.
  double double_click_reach = std::numeric_limits<double>::infinity();
  // It may keep a button's state, and look at that by a timer.
  bool polls_buttons = true;
  // It miscounts a double click that comes while it still waits for an earlier click's second.
  bool miscounts_double_clicks = false;
  // It has no tree, and no menu or button that a key can work.
  bool is_bare_text = false;
  // Its menus may have an item that pastes the primary selection.
  bool has_selection_item = true;
  // A chord that goes wherever the one for a paste does.
  const char* chord_like_paste = "Right";
};

// `keys_down` says that an earlier step has left a key down.
std::optional<Route> ProvenRoute(const ToolkitQuirks& quirks, const v1::Action& action,
                                 bool keys_down = false);

// The proven route, or else the unproven one that the request names. None in the foreground.
std::optional<Route> BackgroundRoute(const ipc::v1::Batch& request, const ToolkitQuirks& quirks,
                                     const v1::Action& action, bool keys_down = false);

// For a step that its background route refuses, or that has none.
std::optional<Route> StandInRoute(const ipc::v1::Batch& request, const ToolkitQuirks& quirks,
                                  const v1::Action& action);

// Whether the real devices may carry what no background route does.
bool MayUseSeat(const ipc::v1::Batch& request);

// For an action that has no background route.
Halt NoBackgroundRoute(const v1::Action& action);

}  // namespace backseat

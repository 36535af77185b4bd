#include "input-service/dispatch/route_choice.h"

#include "absl/strings/str_cat.h"
#include "common/model/action_traits.h"

namespace backseat {
namespace {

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
};

ProvenRoutes RoutesOf(Toolkit toolkit) {
  using enum Route;
  switch (toolkit) {
    case Toolkit::kChromium:
    case Toolkit::kFirefox:
    case Toolkit::kLibreOffice:
    case Toolkit::kTk:
    case Toolkit::kGtk2:
    case Toolkit::kFltk:
    case Toolkit::kGlfw:
    case Toolkit::kKitty:
    case Toolkit::kDeclared:
      return {kSentEvent, kSentEvent, kSentEvent, kSentEvent};
    // It loses a sent drag where that leaves its widget.
    case Toolkit::kGtk3:
      return {kSentEvent, kVirtualPointer, kSentEvent, kSentEvent};
    // It reads no core events.
    case Toolkit::kGtk4:
      return {kVirtualPointer, kVirtualPointer, kVirtualPointer, kVirtualKeyboard};
    // It ignores a sent wheel.
    case Toolkit::kQt:
      return {kSentEvent, kSentEvent, kVirtualPointer, kSentEvent};
    // xterm drops keys that are marked as sent.
    case Toolkit::kAthena:
      return {kSentEvent, kSentEvent, kSentEvent, kVirtualKeyboard};
    // It grabs the pointer at a press, and then lets up the keys that are not really down.
    case Toolkit::kSdl:
      return {kSentEvent, kSentEvent, kSentEvent, kSentEvent, /*buttons_take_keys=*/false};
    // It drops a click unless a real pointer is in its text.
    case Toolkit::kEmacs:
      return {{}, {}, kSentEvent, kSentEvent};
    // These two know of no modifier, and of no key, while they lack the real focus.
    case Toolkit::kAlacritty:
      return {kVirtualPointer, kVirtualPointer, kVirtualPointer, {}, false, false};
    case Toolkit::kWine:
      return {kSentEvent, kSentEvent, kSentEvent, {}, false, false};
    case Toolkit::kMac:
    case Toolkit::kMacChromium:
      return {kPidEvent, kPidEvent, kPidEvent, kPidEvent};
    // It answers any input by taking the real focus.
    case Toolkit::kSwing:
    case Toolkit::kUnknown:
      break;
  }
  return {};
}

}  // namespace

absl::string_view RouteName(Route route) {
  switch (route) {
    case Route::kSentEvent:
      return "sent_event";
    case Route::kVirtualPointer:
      return "virtual_pointer";
    case Route::kVirtualKeyboard:
      return "virtual_keyboard";
    case Route::kPidEvent:
      return "pid_event";
    case Route::kForeground:
      break;
  }
  return "foreground";
}

std::optional<Route> ProvenRoute(Toolkit toolkit, const v1::Action& action, bool keys_down) {
  const ProvenRoutes routes = RoutesOf(toolkit);
  if (GoesToFocus(action)) return routes.keys;
  const bool modified = keys_down || !action.click().modifiers().empty() ||
                        !action.drag().modifiers().empty() || !action.scroll().modifiers().empty();
  if (action.has_scroll())
    return modified && !routes.wheel_takes_keys ? std::nullopt : routes.wheel;
  if (modified && !routes.buttons_take_keys && !action.has_move()) return std::nullopt;
  const bool holds = action.has_drag() || action.has_button_down() || action.has_button_up();
  return holds ? routes.drag : routes.click;
}

std::optional<Route> BackgroundRoute(const ipc::v1::DispatchRequest& request, Toolkit toolkit,
                                     const v1::Action& action, bool keys_down) {
  if (request.delivery() == v1::DELIVERY_FOREGROUND || request.target().has_display() ||
      !action.drag().drop_observation_id().empty()) {
    return std::nullopt;
  }
  if (const std::optional<Route> proven = ProvenRoute(toolkit, action, keys_down)) return proven;
  if (request.unproven_route().empty()) return std::nullopt;
  if (request.unproven_route() == RouteName(Route::kSentEvent)) return Route::kSentEvent;
  return GoesToFocus(action) ? Route::kVirtualKeyboard : Route::kVirtualPointer;
}

bool MayUseSeat(const ipc::v1::DispatchRequest& request) {
  return request.delivery() != v1::DELIVERY_BACKGROUND || request.seat_is_free();
}

Halt NoBackgroundRoute(const v1::Action& action) {
  if (!action.drag().drop_observation_id().empty()) {
    return {v1::REASON_BACKGROUND_UNAVAILABLE,
            "only the real pointer drags from one window to another; use auto or foreground "
            "delivery"};
  }
  return {v1::REASON_BACKGROUND_UNAVAILABLE,
          absl::StrCat("no background route is known to carry ", KindName(action),
                       " to this app's toolkit; use auto delivery, which borrows the pointer and "
                       "keyboard while the person is idle, or foreground delivery, or name an "
                       "unproven_route and check its effect")};
}

}  // namespace backseat

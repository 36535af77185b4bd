#include "input-service/dispatch/route_choice.h"

#include "absl/strings/str_cat.h"
#include "common/model/action_traits.h"

namespace backseat {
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
    case Route::kProxy:
      return "proxy";
    case Route::kStandIn:
      return "accessibility";
    case Route::kForeground:
      break;
  }
  return "foreground";
}

std::optional<Route> ProvenRoute(const ToolkitQuirks& quirks, const v1::Action& action,
                                 bool keys_down) {
  const ProvenRoutes& routes = quirks.routes;
  if (GoesToFocus(action)) return routes.keys;
  const bool modified = keys_down || !action.click().modifiers().empty() ||
                        !action.drag().modifiers().empty() || !action.scroll().modifiers().empty();
  if (action.has_scroll())
    return modified && !routes.wheel_takes_keys ? std::nullopt : routes.wheel;
  if (modified && !routes.buttons_take_keys && !action.has_move()) return std::nullopt;
  const bool holds = action.has_drag() || action.has_button_down() || action.has_button_up();
  return holds ? routes.drag : routes.click;
}

std::optional<Route> BackgroundRoute(const ipc::v1::Batch& request, const ToolkitQuirks& quirks,
                                     const v1::Action& action, bool keys_down) {
  if (request.delivery() == v1::DELIVERY_FOREGROUND || request.target().has_display() ||
      !action.drag().drop_observation_id().empty()) {
    return std::nullopt;
  }
  if (const std::optional<Route> proven = ProvenRoute(quirks, action, keys_down)) return proven;
  if (request.unproven_route().empty()) return std::nullopt;
  if (request.unproven_route() == RouteName(Route::kSentEvent)) return Route::kSentEvent;
  return GoesToFocus(action) ? Route::kVirtualKeyboard : Route::kVirtualPointer;
}

std::optional<Route> StandInRoute(const ipc::v1::Batch& request, const ToolkitQuirks& quirks,
                                  const v1::Action& action) {
  // Whether a menu's item is enabled shows only when it is too late for another route.
  const bool seat_is_surer = GoesToFocus(action) && MayUseSeat(request);
  return request.delivery() == v1::DELIVERY_FOREGROUND || seat_is_surer ? std::nullopt
                                                                        : quirks.routes.stand_in;
}

bool MayUseSeat(const ipc::v1::Batch& request) {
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

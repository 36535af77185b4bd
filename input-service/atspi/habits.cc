#include "input-service/atspi/habits.h"

namespace backseat::atspi {

Habits HabitsOf(const App::Identity& app) {
  using std::chrono::milliseconds;
  // Without a connection of our own, a dialog inside a call blocks the one that the app needs for
  // each key.
  const bool has_own_line = !app.peer_address.empty();
  const Pressing through_atk = has_own_line ? Pressing::kActivates : Pressing::kMayHang;
  switch (app.dialect) {
    case Dialect::kGtk3:
    case Dialect::kLibreOffice:
      return {.choosing = has_own_line ? Choosing::kSelectChild : Choosing::kOpenAndClick,
              .layering = Layering::kLastOnTop,
              .pressing = through_atk,
              // LibreOffice calls items enabled that have ceased to be, and runs them to no effect.
              .closed_menus_work = has_own_line && app.dialect == Dialect::kGtk3,
              .closed_menus_lag = true};
    case Dialect::kGtk4:
      return {.layering = Layering::kAskWindow,
              .pressing = Pressing::kActivates,
              .press_time = milliseconds(300)};
    case Dialect::kQt:
      return {.layering = Layering::kLastOnTop,
              .pressing = Pressing::kActivates,
              .press_time = milliseconds(150),
              .toggles_silently = true,
              .closed_menus_work = true,
              .closed_menus_lag = true};
    case Dialect::kSwing:
      return {.layering = Layering::kFirstOnTop, .pressing = Pressing::kActivates};
    case Dialect::kFirefox:
      return {.layering = Layering::kAskWindow, .scrolls_into_view = true, .fills_in_late = true};
    case Dialect::kChromium:
      return {.choosing = Choosing::kInvokeOption,
              .layering = Layering::kAskPage,
              .scrolls_into_view = true,
              .fills_in_late = true};
    case Dialect::kOther:
      break;
  }
  return {.layering = Layering::kLastOnTop, .pressing = through_atk};
}

}  // namespace backseat::atspi

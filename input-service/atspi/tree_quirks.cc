#include "input-service/atspi/tree_quirks.h"

namespace backseat::atspi {

TreeQuirks TreeQuirksOf(const App::Identity& app) {
  using std::chrono::milliseconds;
  // Without a connection of our own, a dialog inside a call blocks the one that the app needs for
  // each key.
  const bool has_own_line = !app.peer_address.empty();
  const Pressing through_atk = has_own_line ? Pressing::kActivates : Pressing::kMayHang;
  switch (app.toolkit) {
    case Toolkit::kGtk3:
    case Toolkit::kLibreOffice:
      return {.choosing = has_own_line ? Choosing::kSelectChild : Choosing::kOpenAndClick,
              .layering = Layering::kLastOnTop,
              .pressing = through_atk,
              // LibreOffice calls items enabled that have ceased to be, and runs them to no effect.
              .closed_menus_work = has_own_line && app.toolkit == Toolkit::kGtk3,
              .closed_menus_lag = true};
    case Toolkit::kGtk4:
      return {.layering = Layering::kAskWindow,
              .pressing = Pressing::kActivates,
              .press_time = milliseconds(300)};
    case Toolkit::kQt:
      return {.layering = Layering::kLastOnTop,
              .pressing = Pressing::kActivates,
              .press_time = milliseconds(150),
              .toggles_silently = true,
              .closed_menus_work = true,
              .closed_menus_lag = true};
    case Toolkit::kSwing:
      return {.layering = Layering::kFirstOnTop, .pressing = Pressing::kActivates};
    case Toolkit::kFirefox:
      return {.layering = Layering::kAskWindow, .scrolls_into_view = true, .fills_in_late = true};
    case Toolkit::kChromium:
      return {.choosing = Choosing::kInvokeOption,
              .layering = Layering::kAskPage,
              .scrolls_into_view = true,
              .fills_in_late = true};
    case Toolkit::kOther:
      break;
  }
  return {.layering = Layering::kLastOnTop, .pressing = through_atk};
}

}  // namespace backseat::atspi

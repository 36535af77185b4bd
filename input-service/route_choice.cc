#include "input-service/route_choice.h"

#include <array>
#include <utility>

#include "absl/strings/match.h"
#include "common/action_traits.h"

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
    case Route::kForeground:
      break;
  }
  return "foreground";
}

Toolkit ToolkitOfMappedFiles(absl::string_view files) {
  // The first match counts: browsers, LibreOffice and Qt's theme plugin all map GTK 3 too.
  constexpr auto kMarks = std::to_array<std::pair<const char*, Toolkit>>({
      {"resources.pak", Toolkit::kChromium},
      {"/libxul.so", Toolkit::kFirefox},
      {"/libmergedlo.so", Toolkit::kLibreOffice},
      {"/libvcllo.so", Toolkit::kLibreOffice},
      {"/libgtk-4.so", Toolkit::kGtk4},
      {"/libQt6Gui.so", Toolkit::kQt},
      {"/libQt5Gui.so", Toolkit::kQt},
      {"/libgtk-3.so", Toolkit::kGtk3},
      {"/libXaw", Toolkit::kAthena},
  });
  // Qt WebEngine maps Chromium's resources, but its windows are Qt's.
  if (absl::StrContains(files, "qtwebengine_resources.pak")) return Toolkit::kQt;
  for (const auto& [mark, toolkit] : kMarks) {
    if (absl::StrContains(files, mark)) return toolkit;
  }
  return Toolkit::kUnknown;
}

Route ChooseRoute(v1::Delivery delivery, Toolkit toolkit, const v1::Action& action) {
  if (delivery == v1::DELIVERY_FOREGROUND) return Route::kForeground;
  if (toolkit == Toolkit::kMac || toolkit == Toolkit::kMacChromium) return Route::kPidEvent;
  if (GoesToFocus(action)) {
    // GTK 4 reads no core events, and xterm drops keys that are marked as sent.
    const bool needs_real_keys = toolkit == Toolkit::kGtk4 || toolkit == Toolkit::kAthena;
    return needs_real_keys ? Route::kVirtualKeyboard : Route::kSentEvent;
  }
  // GTK 3 loses a sent drag where it leaves its widget, and Qt ignores a sent wheel.
  const bool drags = action.has_drag() || action.has_button_down();
  const bool needs_real_pointer = toolkit == Toolkit::kGtk4 ||
                                  (toolkit == Toolkit::kGtk3 && drags) ||
                                  (toolkit == Toolkit::kQt && action.has_scroll());
  return needs_real_pointer ? Route::kVirtualPointer : Route::kSentEvent;
}

}  // namespace backseat

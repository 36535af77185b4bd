#include "input-service/toolkit.h"

#include <array>
#include <limits>

#include "absl/strings/match.h"

namespace backseat {
namespace {

enum class Has : uint8_t { kNo, kYes, kEither };

struct Mark {
  const char* file;
  Has leader;
  Has pings;
  Toolkit toolkit;
};

// The first match counts: a program comes before the libraries that it loads.
constexpr auto kMarks = std::to_array<Mark>({
    {"/resources.pak", Has::kNo, Has::kYes, Toolkit::kChromium},
    {"/libxul.so", Has::kYes, Has::kYes, Toolkit::kFirefox},
    {"/libmergedlo.so", Has::kYes, Has::kEither, Toolkit::kLibreOffice},
    {"/libvcllo.so", Has::kYes, Has::kEither, Toolkit::kLibreOffice},
    {"/libawt_xawt.so", Has::kEither, Has::kNo, Toolkit::kSwing},
    {"/bin/emacs", Has::kYes, Has::kYes, Toolkit::kEmacs},
    {"/winex11.", Has::kEither, Has::kEither, Toolkit::kWine},
    {"/kitty/glfw-x11.so", Has::kNo, Has::kYes, Toolkit::kKitty},
    {"/bin/alacritty", Has::kNo, Has::kYes, Toolkit::kAlacritty},
    {"/libgtk-4.so", Has::kYes, Has::kYes, Toolkit::kGtk4},
    {"/libQt6Gui.so", Has::kYes, Has::kYes, Toolkit::kQt},
    {"/libQt5Gui.so", Has::kYes, Has::kYes, Toolkit::kQt},
    {"/libgtk-3.so", Has::kYes, Has::kYes, Toolkit::kGtk3},
    {"/libgtk-x11-2.0.so", Has::kYes, Has::kYes, Toolkit::kGtk2},
    {"/libglfw.so", Has::kNo, Has::kYes, Toolkit::kGlfw},
    {"/libSDL2-2", Has::kNo, Has::kYes, Toolkit::kSdl},
    {"/libfltk.so", Has::kNo, Has::kNo, Toolkit::kFltk},
    {"/libtk8", Has::kNo, Has::kNo, Toolkit::kTk},
    {"/libXaw", Has::kEither, Has::kNo, Toolkit::kAthena},
});

bool Fits(Has has, bool fact) { return has == Has::kEither || (has == Has::kYes) == fact; }

}  // namespace

ToolkitQuirks QuirksOf(Toolkit toolkit) {
  constexpr double kAnywhere = std::numeric_limits<double>::infinity();
  switch (toolkit) {
    case Toolkit::kChromium:
    case Toolkit::kMac:
    case Toolkit::kMacChromium:
      return {.asks_for_pointer = false};
    case Toolkit::kGtk2:
    case Toolkit::kGtk3:
      return {};
    case Toolkit::kGtk4:
      return {.heeds_sent_focus = false, .asks_for_pointer = false};
    case Toolkit::kDeclared:
      return {.asks_for_pointer = false, .has_widget_windows = true, .double_click_reach = 0};
    case Toolkit::kFirefox:
    case Toolkit::kLibreOffice:
    case Toolkit::kQt:
      return {.shares_focus = true};
    case Toolkit::kEmacs:
      return {.shares_focus = true, .has_widget_windows = true};
    case Toolkit::kKitty:
      return {.shares_focus = true, .follows_xkb_state = true, .double_click_reach = 32};
    case Toolkit::kAlacritty:
      return {.needs_core_events = true, .double_click_reach = 32};
    case Toolkit::kAthena:
      return {.has_widget_windows = true, .needs_core_events = true, .double_click_reach = 32};
    case Toolkit::kTk:
    case Toolkit::kFltk:
      return {.shares_focus = true, .has_widget_windows = true, .answers_selections = true};
    case Toolkit::kSwing:
      return {.shares_focus = true,
              .has_widget_windows = true,
              .needs_core_events = true,
              .cuts_characters = true,
              .event_thread = "AWT-XAWT"};
    case Toolkit::kWine:
      return {.shares_focus = true,
              .follows_modifier_keys = true,
              .needs_core_events = true,
              .drops_spare_keys = true};
    case Toolkit::kSdl:
    case Toolkit::kGlfw:
      return {.polls = true,
              .shares_focus = true,
              .follows_modifier_keys = true,
              .needs_core_events = true,
              .needs_approach = true,
              .double_click_reach = 32};
    case Toolkit::kUnknown:
      break;
  }
  return {.polls = true,
          .shares_focus = true,
          .has_widget_windows = true,
          .follows_modifier_keys = true,
          .needs_core_events = true,
          .needs_approach = true,
          .double_click_reach = kAnywhere};
}

Toolkit ToolkitOf(const ToolkitSigns& signs) {
  for (const Mark& mark : kMarks) {
    if (Fits(mark.leader, signs.names_leader) && Fits(mark.pings, signs.takes_pings) &&
        absl::StrContains(signs.files, mark.file)) {
      return mark.toolkit;
    }
  }
  return Toolkit::kUnknown;
}

}  // namespace backseat

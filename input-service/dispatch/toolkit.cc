#include "input-service/dispatch/toolkit.h"

#include <algorithm>
#include <array>
#include <initializer_list>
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
  using enum Toolkit;
  const auto is = [toolkit](std::initializer_list<Toolkit> some) {
    return std::ranges::count(some, toolkit) > 0;
  };
  // An unknown toolkit is taken to have each quirk that it does no harm to allow for.
  ToolkitQuirks quirks{
      .polls = is({kSdl, kGlfw, kUnknown}),
      .shares_focus = is({kFirefox, kLibreOffice, kQt, kTk, kFltk, kSwing, kSdl, kGlfw, kKitty,
                          kEmacs, kWine, kUnknown}),
      .names_focus = is({kChromium, kFirefox, kLibreOffice, kGtk3, kGtk4, kQt}),
      .heeds_sent_focus = !is({kGtk4}),
      .asks_for_pointer = !is({kChromium, kGtk4, kMac, kMacChromium, kDeclared}),
      .drags_and_drops = !is({kSdl, kGlfw}),
      .has_widget_windows = is({kAthena, kTk, kFltk, kSwing, kEmacs, kDeclared, kUnknown}),
      .follows_modifier_keys = is({kSdl, kGlfw, kWine, kUnknown}),
      .follows_xkb_state = is({kKitty}),
      .needs_core_events = is({kAthena, kSwing, kSdl, kGlfw, kAlacritty, kWine, kUnknown}),
      .answers_selections = is({kTk, kFltk}),
      .cuts_characters = is({kSwing}),
      .uses_xim =
          !is({kChromium, kFirefox, kLibreOffice, kGtk2, kGtk3, kGtk4, kQt, kKitty, kEmacs}),
      .drops_spare_keys = is({kWine}),
      .reads_keymap_apart = is({kChromium, kUnknown}),
      .queues_wheel = is({kChromium}),
      .needs_approach = is({kSdl, kUnknown}),
      .event_thread = is({kSwing}) ? "AWT-XAWT" : nullptr};
  if (is({kAthena, kSdl, kGlfw, kKitty, kAlacritty})) quirks.double_click_reach = 32;
  if (is({kUnknown})) quirks.double_click_reach = std::numeric_limits<double>::infinity();
  if (is({kDeclared})) quirks.double_click_reach = 0;
  return quirks;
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

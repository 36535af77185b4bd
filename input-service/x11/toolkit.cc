#include "input-service/x11/toolkit.h"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <limits>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace backseat::x11 {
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
    // It answers any input by taking the real focus.
    case Toolkit::kSwing:
    case Toolkit::kUnknown:
      break;
  }
  return {};
}

}  // namespace

X11Quirks QuirksOf(Toolkit toolkit) {
  using enum Toolkit;
  const auto is = [toolkit](std::initializer_list<Toolkit> some) {
    return std::ranges::count(some, toolkit) > 0;
  };
  // An unknown toolkit is taken to have each quirk that it does no harm to allow for.
  X11Quirks quirks;
  quirks.id = static_cast<uint8_t>(toolkit);
  quirks.routes = RoutesOf(toolkit);
  quirks.polls = is({kSdl, kGlfw, kUnknown});
  quirks.shares_focus = is({kFirefox, kLibreOffice, kQt, kTk, kFltk, kSwing, kSdl, kGlfw, kKitty,
                            kEmacs, kWine, kUnknown});
  quirks.names_focus = is({kChromium, kFirefox, kLibreOffice, kGtk3, kGtk4, kQt});
  quirks.heeds_sent_focus = !is({kGtk4});
  quirks.asks_for_pointer = !is({kChromium, kGtk4, kDeclared});
  quirks.drags_and_drops = !is({kSdl, kGlfw});
  quirks.has_widget_windows = is({kAthena, kTk, kFltk, kSwing, kEmacs, kDeclared, kUnknown});
  quirks.follows_modifier_keys = is({kSdl, kGlfw, kWine, kUnknown});
  quirks.follows_xkb_state = is({kKitty});
  quirks.needs_core_events = is({kAthena, kSwing, kSdl, kGlfw, kAlacritty, kWine, kUnknown});
  quirks.answers_selections = is({kTk, kFltk});
  quirks.cuts_characters = is({kSwing});
  quirks.uses_xim =
      !is({kChromium, kFirefox, kLibreOffice, kGtk2, kGtk3, kGtk4, kQt, kKitty, kEmacs});
  quirks.drops_spare_keys = is({kWine});
  quirks.reads_keymap_apart = is({kChromium, kUnknown});
  quirks.queues_wheel = is({kChromium});
  quirks.loses_held_pointer = is({kLibreOffice});
  quirks.needs_approach = is({kSdl, kUnknown});
  quirks.event_thread = is({kSwing}) ? "AWT-XAWT" : nullptr;
  quirks.polls_buttons = !is({kDeclared});
  quirks.miscounts_double_clicks = is({kGtk4});
  quirks.is_bare_text = is({kAthena});
  quirks.has_selection_item = !is({kAthena, kChromium, kFirefox, kLibreOffice});
  if (!is({kUnknown})) quirks.double_click_reach = 12;
  if (is({kAthena, kSdl, kGlfw, kKitty, kAlacritty})) quirks.double_click_reach = 32;
  if (is({kDeclared})) quirks.double_click_reach = 0;
  return quirks;
}

Toolkit ToolkitOfFiles(const std::string& files) {
  const auto* mark = std::ranges::find_if(
      kMarks, [&](const Mark& one) { return absl::StrContains(files, one.file); });
  return mark == kMarks.end() ? Toolkit::kUnknown : mark->toolkit;
}

bool CrashesWhenSeatGoes(const std::string& files) {
  return absl::StrContains(files, "/libQt6XcbQpa.so.6") && !HasOldQt(files);
}

bool IsWindowOfQt(const std::string& title) { return title.starts_with("Qt Selection Owner for"); }

// A copy that comes with an app may not name its version.
bool HasOldQt(const std::string& files) {
  return absl::StrContains(files, "/libQt5XcbQpa.so") ||
         std::ranges::any_of(std::array{0, 1, 2, 3, 4}, [&](int minor) {
           return absl::StrContains(files, absl::StrCat("/libQt6XcbQpa.so.6.", minor, "."));
         });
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

}  // namespace backseat::x11

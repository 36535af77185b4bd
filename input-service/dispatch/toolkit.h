#pragma once

#include <cstdint>
#include <string>

namespace backseat {

// Recovery notes hold these numbers, so new ones go at the end.
enum class Toolkit : uint8_t {
  kUnknown,
  kChromium,
  kFirefox,
  kLibreOffice,
  kGtk4,
  kQt,
  // Also what is built on it, such as wxWidgets and VTE.
  kGtk3,
  kAthena,
  // Any app on macOS, and one there that is built on Chromium.
  kMac,
  kMacChromium,
  kTk,
  kGtk2,
  kSwing,
  kFltk,
  kSdl,
  kGlfw,
  kKitty,
  kAlacritty,
  kEmacs,
  kWine,
  // The window says of itself that it takes sent events.
  kDeclared,
};

// How a toolkit reads input, where that decides how it must be sent.
struct ToolkitQuirks {
  // Its apps look at the devices once a frame, and may take long over one.
  bool polls = false;
  // It gives keys to whichever of the app's windows it last saw get the focus.
  bool shares_focus = false;
  // Its tree names the control that has the focus.
  bool names_focus = false;
  // It is to be told that a window has the focus before that gets events.
  bool heeds_sent_focus = true;
  // It may ask the server where the pointer is, or grab the one that the server names.
  bool asks_for_pointer = true;
  // It may start drag and drop, and then asks the server what lies under the pointer.
  bool drags_and_drops = true;
  // It makes a window of each widget, and passes no events down to them.
  bool has_widget_windows = false;
  // It follows the modifier keys themselves, and not the state that each event carries.
  bool follows_modifier_keys = false;
  // It takes the modifiers from XKB's news of the real keyboard.
  bool follows_xkb_state = false;
  // It knows no XInput 2.
  bool needs_core_events = false;
  // It takes no pings, but answers a request for a selection in the order of its events.
  bool answers_selections = false;
  // It keeps only 16 bits of a typed character, so a greater one is typed as a surrogate pair.
  bool cuts_characters = false;
  // It reaches an input method by XIM, which garbles Latin letters that come by spare keys.
  bool uses_xim = false;
  // It drops the keys that it finds in no layout of its own.
  bool drops_spare_keys = false;
  // It hears of a new keymap over another connection than of keys, which may overtake that news.
  bool reads_keymap_apart = false;
  // It hands a page one turn of the wheel a frame, and lets other input overtake the rest.
  bool queues_wheel = false;
  // It drops a move to the very point where the pointer entered, and does not note that point.
  bool needs_approach = false;
  // The thread that reads events, if that is not the main one.
  const char* event_thread = nullptr;
  // How far apart two clicks may be and still count as a double click, in desktop units.
  double double_click_reach = 12;
};

ToolkitQuirks QuirksOf(Toolkit toolkit);

// A process may load several toolkits, so its window must also be as the toolkit makes them.
struct ToolkitSigns {
  // What the process has mapped, in any format that holds the files' names.
  std::string files;
  bool names_leader = false;
  bool takes_pings = false;
};

Toolkit ToolkitOf(const ToolkitSigns& signs);

}  // namespace backseat

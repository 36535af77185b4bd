#pragma once

#include <cstdint>
#include <string>

#include "absl/strings/str_cat.h"
#include "common/os/files.h"
#include "common/x11/property.h"
#include "input-service/dispatch/window_system.h"

namespace backseat::x11 {

// Recovery notes hold these numbers, so new ones go at the end.
enum class Toolkit : uint8_t {
  kUnknown = 0,
  kChromium = 1,
  kFirefox = 2,
  kLibreOffice = 3,
  kGtk4 = 4,
  kQt = 5,
  // Also what is built on it, such as wxWidgets and VTE.
  kGtk3 = 6,
  kAthena = 7,
  kTk = 10,
  kGtk2 = 11,
  kSwing = 12,
  kFltk = 13,
  kSdl = 14,
  kGlfw = 15,
  kKitty = 16,
  kAlacritty = 17,
  kEmacs = 18,
  kWine = 19,
  // The window says of itself that it takes sent events.
  kDeclared = 20,
};

// What only this back end has to allow for.
struct X11Quirks : ToolkitQuirks {
  // It is to be told that a window has the focus before that gets events.
  bool heeds_sent_focus = true;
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
  // It may grab the pointer at a press and let go at once. The server then says that the pointer
  // has left, and it drops all up to the next entry.
  bool loses_held_pointer = false;
  // The thread that reads events, if that is not the main one.
  const char* event_thread = nullptr;
};

X11Quirks QuirksOf(Toolkit toolkit);
inline Toolkit ToolkitOf(const TargetState& state) { return static_cast<Toolkit>(state.quirks.id); }

// A process may load several toolkits, so its window must also be as the toolkit makes them.
struct ToolkitSigns {
  // What the process has mapped, in any format that holds the files' names.
  std::string files;
  bool names_leader = false;
  bool takes_pings = false;
};

Toolkit ToolkitOf(const ToolkitSigns& signs);
// For an app that has no X window to go by.
Toolkit ToolkitOfFiles(const std::string& files);
// Since 6.5, Qt frees the devices of a master twice when that is removed, and crashes.
bool CrashesWhenSeatGoes(const std::string& files);
// For an app that may not show its Qt: it is linked in, or the app hides its files or is remote.
bool IsWindowOfQt(const std::string& title);
bool HasOldQt(const std::string& files);

// A window with this property, of any type and value, says that its app takes sent events.
inline constexpr const char* kTakesSentEventsProperty = "_BACKSEAT_TAKES_SENT_EVENTS";

inline std::string MappedFiles(int32_t pid) {
  return ReadFile(absl::StrCat("/proc/", pid, "/maps")).value_or("");
}

// These read all that the process has mapped, so callers remember the answer. The first goes by
// the files alone, which is enough to tell Chromium.
inline Toolkit ToolkitOfProcess(int32_t pid) {
  return ToolkitOf(ToolkitSigns{.files = MappedFiles(pid), .takes_pings = true});
}

inline Toolkit ToolkitOfWindow(const Connection& x, xcb_window_t window, int32_t pid) {
  const Property declared(x, window, kTakesSentEventsProperty);
  const Property leader(x, window, "WM_CLIENT_LEADER");
  const Property protocols(x, window, "WM_PROTOCOLS");
  if (declared.exists()) return Toolkit::kDeclared;
  return ToolkitOf(ToolkitSigns{.files = MappedFiles(pid),
                                .names_leader = leader.exists(),
                                .takes_pings = protocols.Contains(x.Atom("_NET_WM_PING"))});
}

}  // namespace backseat::x11

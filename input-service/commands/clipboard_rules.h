#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "backseat/ipc/v1/input.pb.h"
#include "common/model/app_filter.h"

// Who may have what of the clipboard, and what a step may do with it.
namespace backseat {

// A password manager offers one of these formats beside the password.
inline constexpr std::array kSecretMarks{"x-kde-passwordManagerHint",
                                         "org.nspasteboard.ConcealedType",
                                         "application/x-nspasteboard-concealed-type",
                                         "com.agilebits.onepassword",
                                         "ExcludeClipboardContentFromMonitorProcessing",
                                         "Clipboard Viewer Ignore"};

// Where a selection's content comes from.
struct ClipboardOrigin {
  // The app that copied it, and any that has taken it over since.
  std::vector<AppIdentity> apps;
  // The platform does not name them.
  bool apps_unknown = false;
  // The caller that put it there, if one did.
  std::string author;
  bool secret = false;
};

// Whether the caller's steps may give the content to an app.
bool MayPaste(const ClipboardOrigin& origin, const ipc::v1::ClipboardRights& rights);
// PERMISSION_DENIED unless the caller may be told the content.
absl::Status CheckReadable(const ClipboardOrigin& origin, const ipc::v1::ClipboardRights& rights);
// PERMISSION_DENIED unless the content may be read into memory, to keep it for the person while
// this caller acts. An app that an allow list merely leaves out does not forbid that.
absl::Status CheckKeepable(const ClipboardOrigin& origin, const ipc::v1::ClipboardRights& rights);

struct ClipboardUse {
  // The app gets input of some kind.
  bool reaches_app = false;
  // It may work a button, a menu or a shortcut, and so may paste or copy.
  bool presses = false;
  // Typed text: even if it seems to press nothing, the focus may have moved since it was observed.
  bool may_press = false;
  // It goes to a menu, or with a key that is held, so its look says little.
  bool is_opaque = false;
  // Nothing reaches the app before StartEvents is called.
  bool is_announced = false;
  // The rest say what it looks like, which is all that can be known.
  bool pastes = false;
  bool copies = false;
  bool pastes_primary = false;
};

// What is known of a step once it is over.
enum class StepEnd : uint8_t {
  kNotSent,
  // The app has said that it has read the events.
  kRead,
  kSent,
  // The app was asked, and has not answered.
  kUnread,
};

// The kind of control that has the focus. In an editor or a terminal, Enter only ends a line.
enum class KeyTaker : uint8_t { kOtherOrUnknown, kField, kEditor };

// What decides the meaning of a step's keys and clicks.
struct KeyContext {
  bool popup_open = false;
  bool key_held = false;
  // These ask the app, which takes time. The second is null if the app's menus are known to have
  // nothing for the primary selection.
  std::function<KeyTaker()> find_taker = [] { return KeyTaker::kOtherOrUnknown; };
  std::function<ipc::v1::Tree()> read_tree = nullptr;
};

// `request` has the elements that the action names.
ClipboardUse UseOf(const v1::Action& action, const ipc::v1::Batch& request,
                   const KeyContext& context = {});
// Of a press on a button or menu item with this name.
ClipboardUse UseOfLabel(const std::string& label);
// Whether a step that `may_press` is sure not to, and so needs no clipboard hidden from it.
bool IsHarmless(const v1::Action& action, const KeyContext& context);

// By the name of the app.
bool IsTerminal(const std::string& app);

// Clipboard::PasteChord, on X11 and Wayland.
std::optional<std::string> LinuxPasteChord(const std::string& app, bool in_terminal);

// Whether what the batch copies goes to the desktop's clipboard, as a person's copy would.
bool SharesCopies(const ipc::v1::Batch& request);

}  // namespace backseat

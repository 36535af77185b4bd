#pragma once

#include <array>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "backseat/ipc/v1/input.pb.h"
#include "common/access/app_filter.h"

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
  // The rest say what it looks like, which is all that can be known.
  bool pastes = false;
  bool copies = false;
  bool pastes_primary = false;
};

// `request` has the elements that the action names.
ClipboardUse UseOf(const v1::Action& action, const ipc::v1::DispatchRequest& request);

// Whether what the batch copies goes to the desktop's clipboard, as a person's copy would.
bool SharesCopies(const ipc::v1::DispatchRequest& request);

}  // namespace backseat

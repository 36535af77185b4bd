#pragma once

#include "absl/strings/str_cat.h"
#include "common/os/files.h"
#include "common/x11/property.h"
#include "input-service/dispatch/toolkit.h"

namespace backseat::x11 {

// A window with this property, of any type and value, says that its app takes sent events.
inline constexpr const char* kTakesSentEventsProperty = "_BACKSEAT_TAKES_SENT_EVENTS";

inline std::string MappedFiles(int32_t pid) {
  return ReadFile(absl::StrCat("/proc/", pid, "/maps")).value_or("");
}

// These read all that the process has mapped, so callers remember the answer. The first goes by
// the files alone, which is enough to tell Chromium.
inline Toolkit ToolkitOfProcess(int32_t pid) {
  return ToolkitOf({.files = MappedFiles(pid), .takes_pings = true});
}

inline Toolkit ToolkitOfWindow(const Connection& x, xcb_window_t window, int32_t pid) {
  const Property declared(x, window, kTakesSentEventsProperty);
  const Property leader(x, window, "WM_CLIENT_LEADER");
  const Property protocols(x, window, "WM_PROTOCOLS");
  if (declared.exists()) return Toolkit::kDeclared;
  return ToolkitOf({.files = MappedFiles(pid),
                    .names_leader = leader.exists(),
                    .takes_pings = protocols.Contains(x.Atom("_NET_WM_PING"))});
}

}  // namespace backseat::x11

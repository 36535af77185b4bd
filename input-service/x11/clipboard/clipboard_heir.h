#pragma once

#include <sys/types.h>

#include <vector>

#include "common/model/app_filter.h"
#include "common/os/unique_fd.h"
#include "input-service/commands/clipboard_turns.h"
#include "input-service/x11/clipboard/selection_content.h"

namespace backseat::x11 {

// A selection ends with its owner. So a process of its own, the heir, waits for the owner's window
// to go or its process to be suspended, and then holds the content until the clipboard is claimed
// again. The content reaches it in shared memory, and never in a file. Not thread-safe.
class ClipboardHeir {
 public:
  ClipboardHeir(const Connection& x, xcb_window_t owner) : x_(x), owner_(owner) {}

  // Starts the heir if need be, and returns once it could take over. Logs a failure. `source` is
  // as in an Offer.
  void Bequeath(const SelectionContent& content, const std::vector<AppIdentity>& origin,
                xcb_window_t source = XCB_NONE);
  void Revoke();

 private:
  absl::Status Start();

  const Connection& x_;
  const xcb_window_t owner_;
  UniqueFd memory_;
  pid_t pid_ = 0;
  // What `memory_` has.
  SelectionContent content_;
  xcb_window_t source_ = XCB_NONE;
};

// The window of the owner's heir, if it has one.
xcb_window_t HeirOf(const Connection& x, xcb_window_t owner);
// These apps may be about to paste for a caller, so the heir gives them nothing.
void SetOwing(const Connection& x, xcb_window_t owner, const std::vector<AppKey>& apps);

}  // namespace backseat::x11

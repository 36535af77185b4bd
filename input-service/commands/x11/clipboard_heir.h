#pragma once

#include <sys/types.h>

#include <vector>

#include "common/access/app_filter.h"
#include "common/unique_fd.h"
#include "input-service/commands/x11/selection_content.h"

namespace backseat::x11 {

// A selection ends with its owner. So a process of its own, the heir, waits for the owner's window
// to go, and then holds the content until something else is copied. The content reaches it in
// shared memory, and never in a file. Not thread-safe.
class ClipboardHeir {
 public:
  ClipboardHeir(const Connection& x, xcb_window_t owner) : x_(x), owner_(owner) {}

  // Starts the heir if need be, and returns once it could take over. Logs a failure.
  void Bequeath(const SelectionContent& content, const std::vector<AppIdentity>& origin);
  void Revoke();

 private:
  absl::Status Start();

  const Connection& x_;
  const xcb_window_t owner_;
  UniqueFd memory_;
  pid_t pid_ = 0;
  // What `memory_` has.
  SelectionContent content_;
};

}  // namespace backseat::x11

#pragma once

#include <functional>
#include <memory>

#include "absl/status/statusor.h"
#include "clients/cpp/connection.h"
#include "clients/mirror/options.h"

namespace backseat::mirror {

// Small live pictures of the windows that an agent works in, for `backseat mirror` and for any app
// that wants them in its own window. It is on the screen for as long as this object lives.
// Thread-safe. On macOS the app's main loop must be running.
class Mirror {
 public:
  // `connect` is called again, on other threads, whenever the server has been lost.
  static absl::StatusOr<std::unique_ptr<Mirror>> Open(
      const Options& options, std::function<absl::StatusOr<cli::Connection>()> connect);
  virtual ~Mirror() = default;

  // Undoes the hide control.
  virtual void Show() = 0;
  // Its owners have closed, or each of `Options::windows` has closed or had its tile closed.
  virtual bool Finished() = 0;
};

}  // namespace backseat::mirror

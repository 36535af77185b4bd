#pragma once

#include <functional>

#include "coordinator/access/caller.h"
#include "coordinator/ipc/service_link.h"

namespace backseat {

// One call of the public API, by a caller that has the scope for it.
struct Call {
  Caller caller;
  // Once the caller is no longer valid.
  Cancellation lapsed;
  // Also once it has hung up.
  Cancellation hung_up;
  // For a request with a request_id, which is held to the caller's limits only once it is known to
  // be no repeat: their errors say that nothing has run.
  std::function<absl::Status()> charge = [] { return absl::OkStatus(); };
};

// Sends one message of a stream. False once the caller is gone or no longer valid.
template <typename Message>
using Sink = std::function<bool(const Message&)>;

}  // namespace backseat

#pragma once

#include <chrono>

#include "common/base/worker.h"
#include "coordinator/ipc/service_link.h"

namespace backseat {

// For a long call that the worker's dismissal cancels. It costs next to nothing while it waits.
inline CallOptions UntilDismissed(const Worker& worker) {
  return {.cancelled = [&worker] { return !worker.wanted(); },
          .cancel_poll = std::chrono::milliseconds(200)};
}

}  // namespace backseat

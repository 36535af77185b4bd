#pragma once

#include <string>

#include "backseat/v1/desktop.pb.h"
#include "coordinator/links/services.h"

namespace backseat {

struct Stillness {
  // It stood still, or closed, before the wait ran out.
  bool settled = false;
  // It differs from the reference, or has closed.
  bool changed = false;
};

// Waits within the refresh's bounds for the target's pixels to stand still, and with `ask_app` for
// its app to rest too. Without a reference, a change counts from now.
Stillness AwaitStillness(const Services& services, const ipc::v1::Target& target,
                         const v1::Refresh& refresh, std::string reference, bool ask_app,
                         const Cancelled& cancelled);

}  // namespace backseat

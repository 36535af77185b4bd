#pragma once

#include <optional>
#include <string>

#include "backseat/v1/desktop.pb.h"
#include "common/model/geometry.h"
#include "coordinator/windows/services.h"

namespace backseat {

struct Stillness {
  // It stood still, or closed, before the wait ran out.
  bool settled = false;
  // It has closed, or differs from the reference by more than a caret, a hover, the focus or an
  // animation would. Absent if it could not be seen.
  std::optional<bool> changed;
};

// What a change is measured against.
struct Baseline {
  // Empty: the target as it is now.
  std::string reference;
  // Where the pointer has gone since, if it has moved.
  std::optional<DesktopPoint> pointer;
};

// Waits within the refresh's bounds for the target's pixels to stand still, and with `ask_app` for
// its app to rest too.
Stillness AwaitStillness(const Services& services, const ipc::v1::Target& target,
                         const v1::Refresh& refresh, Baseline baseline, bool ask_app,
                         const Cancelled& cancelled);

}  // namespace backseat

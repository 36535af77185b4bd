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

// Waits within the refresh's bounds for the target's pixels to stand still, and for its app to rest
// too, unless `input` is null.
Stillness AwaitStillness(ServiceLink& capture, DispatchCall* input, const Clock& clock,
                         const ipc::v1::Target& target, const v1::Refresh& refresh,
                         Baseline baseline, const Cancellation& cancellation);

}  // namespace backseat

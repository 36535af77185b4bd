#pragma once

#include "backseat/ipc/v1/input.pb.h"
#include "input-service/elements/elements.h"

namespace backseat {

// The actions that go to the desktop rather than into a window: those for which IsCommand is true.
// Thread-safe.
class Commands {
 public:
  virtual ~Commands() = default;

  // Runs the action of `request` that has this index, and reads its effect back.
  virtual StepOutcome Perform(const ipc::v1::DispatchRequest& request, int index,
                              StepContext& context) = 0;
};

}  // namespace backseat

#pragma once

#include "backseat/v1/action.pb.h"
#include "input-service/commands/window_control.h"
#include "input-service/step.h"

namespace backseat {

// Moves, resizes, minimizes, restores, focuses or closes `window`, and waits up to `patience` for
// the effect. The step has the window as it then is, and is VERIFIED only if that is as asked.
StepOutcome CommandWindow(WindowControl& control, const v1::Window& window,
                          const v1::Action& action, Duration patience, const HaltCheck& must_halt);

}  // namespace backseat

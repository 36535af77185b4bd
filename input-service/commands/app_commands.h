#pragma once

#include <functional>
#include <string>
#include <vector>

#include "backseat/v1/action.pb.h"
#include "input-service/commands/launcher.h"
#include "input-service/commands/window_control.h"
#include "input-service/step.h"

namespace backseat {

using ProcessTest = std::function<bool(int32_t pid)>;

// What a step on an app works with.
struct AppStep {
  WindowControl& windows;
  Launcher& launcher;
  bool background = true;
  // The longest wait for the effect.
  Duration patience;
  const HaltCheck& must_halt;
  // Is told in time whose windows are not to take the person's seat.
  std::function<void(ProcessTest)> guard;
};

// VERIFIED once the app shows a window. The step's app is the process that has that window.
StepOutcome LaunchApp(const AppStep& with, const std::vector<std::string>& command,
                      const v1::LaunchApp& launch);

// VERIFIED once the process has ended. A dialog, as about unsaved work, ends the wait.
StepOutcome QuitApp(const AppStep& with, const v1::QuitApp& quit);

}  // namespace backseat

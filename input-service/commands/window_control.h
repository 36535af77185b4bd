#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "backseat/v1/action.pb.h"
#include "backseat/v1/window.pb.h"
#include "common/model/geometry.h"
#include "common/model/windows.h"
#include "input-service/step.h"

namespace backseat {

// What the platform does to whole windows. Thread-safe.
//
// A command only asks, and its effect may show later or never. After a halt nothing was asked,
// unless the reason is APP_UNRESPONSIVE, which leaves that open.
class WindowControl {
 public:
  virtual ~WindowControl() = default;

  // The ordinary windows and dialogs that apps have opened and not hidden again, front to back.
  virtual std::vector<WindowFacts> List() = 0;

  virtual std::optional<Halt> Move(const v1::Window& window, DesktopPoint origin) = 0;
  virtual std::optional<Halt> Resize(const v1::Window& window, double width, double height) = 0;
  virtual std::optional<Halt> Minimize(const v1::Window& window) = 0;
  // Leaves the focus where it is, as far as the platform allows.
  virtual std::optional<Halt> Restore(const v1::Window& window) = 0;
  virtual std::optional<Halt> Focus(const v1::Window& window) = 0;
  // As its close button would.
  virtual std::optional<Halt> Close(const v1::Window& window) = 0;
  // As a person would quit the app that has these windows, so that it can ask about unsaved work.
  virtual std::optional<Halt> Quit(const std::vector<v1::Window>& windows) = 0;
};

// Quit, where there is no request for it: apps end with their last window. A dialog is left alone
// beside its owner, since closing it would answer it.
std::optional<Halt> CloseMainWindows(WindowControl& control,
                                     const std::vector<v1::Window>& windows);

// Moves, resizes, minimizes, restores, focuses or closes `window`, and waits up to `patience` for
// the effect. The step has the window as it then is, and is VERIFIED only if that is as asked.
StepOutcome CommandWindow(WindowControl& control, const v1::Window& window,
                          const v1::Action& action, Duration patience, const HaltCheck& must_halt);

}  // namespace backseat

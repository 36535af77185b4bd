#pragma once

#include <memory>

#include "backseat/v1/desktop.pb.h"
#include "common/os/backend_choice.h"
#include "input-service/commands/clipboard.h"
#include "input-service/commands/launcher.h"
#include "input-service/commands/window_control.h"
#include "input-service/dispatch/window_system.h"
#include "input-service/elements/accessibility.h"
#include "input-service/focus/seat.h"

namespace backseat {

// All that a platform supplies to the input service.
struct InputBackend {
  // Events by each route, and which routes a window's toolkit takes.
  std::unique_ptr<WindowSystem> window_system;
  std::unique_ptr<Accessibility> accessibility;
  // The person's focus and window order, and ways to keep them.
  std::unique_ptr<Seat> seat;
  std::unique_ptr<WindowControl> window_control;
  std::unique_ptr<Launcher> launcher;
  std::unique_ptr<Clipboard> clipboard;
  std::vector<v1::Capability> capabilities;
};

// It first undoes what a killed run of the service left behind, by the notes in the working
// directory, which is the state directory.
using ConnectInput = absl::StatusOr<InputBackend>();
ConnectInput ConnectInputToWayland, ConnectInputToX11, ConnectInputToMacos;
// X11's back end starts the service's program again, as its watchdog and as the clipboard's heir.
// If this is such a command line, runs that and returns its exit code.
std::optional<int> RunX11Helper(const std::vector<std::string>& command_line);

// Those of this build, in order of preference.
#ifdef __APPLE__
inline constexpr BackendKind<ConnectInput> kInputBackends[] = {
    {"macos", nullptr, ConnectInputToMacos}};
// For a probe of the permission.
std::optional<int> RunHelper(const std::vector<std::string>& words);
#else
inline constexpr BackendKind<ConnectInput> kInputBackends[] = {
    {"wayland", wayland::InSession, ConnectInputToWayland}, {"x11", nullptr, ConnectInputToX11}};
inline std::optional<int> RunHelper(const std::vector<std::string>& words) {
  return RunX11Helper(words);
}
#endif

}  // namespace backseat

#pragma once

#include "common/x11/connection.h"
#include "input-service/atspi/placement.h"
#include "input-service/backend.h"

// The parts of ConnectInputToX11 and RunX11Helper.
namespace backseat::x11 {

absl::StatusOr<std::unique_ptr<WindowSystem>> ConnectToWindowSystem();
absl::StatusOr<std::unique_ptr<Seat>> ConnectToSeat();
absl::StatusOr<std::unique_ptr<WindowControl>> ConnectToWindowControl();
absl::StatusOr<std::unique_ptr<Launcher>> MakeLauncher();
absl::StatusOr<std::unique_ptr<Clipboard>> ConnectToClipboard();

absl::StatusOr<atspi::WindowShape> ShapeOf(const Connection& x, xcb_window_t id);

std::optional<int> RunWatchdogIfAsked(const std::vector<std::string>& command_line);
std::optional<int> RunClipboardHeirIfAsked(const std::vector<std::string>& command_line);

}  // namespace backseat::x11

#pragma once

#include <memory>

#include "input-service/backend.h"
#include "input-service/wayland/proxies.h"

// The parts of ConnectInputToWayland. Each serves the windows behind proxies itself, and passes the
// others on to its part of X11's back end, which is null in a session without Xwayland.
namespace backseat::wayland {

using SharedProxies = std::shared_ptr<Proxies>;

std::unique_ptr<WindowSystem> MakeWindowSystem(SharedProxies proxies,
                                               std::unique_ptr<WindowSystem> x11);
std::unique_ptr<WindowControl> MakeWindowControl(SharedProxies proxies,
                                                 std::unique_ptr<WindowControl> x11);
std::unique_ptr<Launcher> MakeLauncher(SharedProxies proxies);
std::unique_ptr<Clipboard> MakeClipboard(SharedProxies proxies, std::unique_ptr<Clipboard> x11);
absl::StatusOr<std::unique_ptr<Seat>> MakeSeat(std::unique_ptr<Seat> x11);

}  // namespace backseat::wayland

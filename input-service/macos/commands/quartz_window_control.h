#pragma once

#include <functional>
#include <memory>

#include "input-service/commands/window_control.h"
#include "input-service/macos/ax/ax_api.h"
#include "input-service/macos/quartz/session.h"

namespace backseat::quartz {

// Commands windows through Accessibility. `terminate` asks a process to quit, and is false if the
// request could not be made.
std::unique_ptr<WindowControl> MakeWindowControl(Session& session, ax::Api& ax,
                                                 std::function<bool(int32_t pid)> terminate);

}  // namespace backseat::quartz

#pragma once

#include <optional>

#include "common/model/windows.h"
#include "input-service/dispatch/planner.h"
#include "input-service/dispatch/window_system.h"

namespace backseat {

// Halts unless the target is still there, and may take input.
std::optional<Halt> CheckPresent(const std::optional<TargetState>& now);

// Halts unless the target is where it was observed.
std::optional<Halt> CheckInPlace(const ipc::v1::Target& observed, const TargetState& now);

// Halts if a point of `action` is on no part of the target or its popups.
std::optional<Halt> CheckPoints(const v1::Action& action, const PointMap& to_desktop,
                                const TargetState& now);

// For an app that reads no input.
Halt AppHangs();

// For real input at a point where a window of Backseat's own lies on top.
Halt PressOnMirror();
// For input by the person's devices.
Halt ScreenLocked();

// TargetState::shows_denied.
bool ShowsDenied(const ipc::v1::Target& display, std::span<const WindowFacts> windows);

}  // namespace backseat

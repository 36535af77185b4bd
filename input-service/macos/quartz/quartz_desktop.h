#pragma once

#include <memory>

#include "input-service/dispatch/recovery_notes.h"
#include "input-service/dispatch/window_system.h"
#include "input-service/elements/accessibility.h"
#include "input-service/focus/seat.h"
#include "input-service/macos/ax/ax_api.h"
#include "input-service/macos/quartz/session.h"
#include "input-service/macos/quartz/toolkits.h"

// The input service's three seams, over a macOS session.
namespace backseat::quartz {

// First undoes what the notes say that a killed run left behind.
std::unique_ptr<WindowSystem> MakeWindowSystem(Session& session, ax::Api& ax,
                                               std::unique_ptr<RecoveryNotes> notes);
std::unique_ptr<Accessibility> MakeAxAccessibility(Session& session, ax::Api& ax);
std::unique_ptr<Seat> MakeSeat(Session& session, ax::Api& ax);

// WindowSystem::Look.
std::optional<TargetState> LookAt(Session& session, const ipc::v1::Target& target);

}  // namespace backseat::quartz

#pragma once

#include <memory>

#include "input-service/dispatch/window_system.h"
#include "input-service/macos/ax/ax_api.h"
#include "input-service/macos/quartz/session.h"

namespace backseat::quartz {

// WindowSystem::WatchPerson.
std::unique_ptr<SeatLoan> BorrowSeat(Session& session, ax::Api& ax);

}  // namespace backseat::quartz

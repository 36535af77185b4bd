#pragma once

#include <cstdint>

#include "common/x11/connection.h"
#include "input-service/dispatch/window_system.h"
#include "input-service/linux/processes.h"

namespace backseat::x11 {

// Waits until none of the threads is at work, before and after a round trip to the server. A
// thread that waits for a core or for the disk is at work, so this holds on a loaded machine.
Rest AwaitRest(const Connection& x, int32_t pid, Threads threads, Duration patience,
               const HaltCheck& must_halt);

}  // namespace backseat::x11

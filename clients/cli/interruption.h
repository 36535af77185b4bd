#pragma once

#include <optional>

#include "common/base/cancellation.h"
#include "common/base/clock.h"

namespace backseat::cli {

// From here on SIGINT, SIGTERM and SIGHUP only set Interrupted(). A SIGHUP that is
// ignored, as under nohup, stays so.
void CatchInterruptions();
bool Interrupted();
// Catches them, and is cancelled by one. Use this or SleepUntil, but not both.
const Cancellation& Interruption();

// Returns early after an interruption or a child's exit, even one since the last call.
void SleepUntil(std::optional<Instant> deadline);

}  // namespace backseat::cli

#pragma once

#include <optional>

#include "common/base/clock.h"

namespace backseat::cli {

// From here on SIGINT, SIGTERM and SIGHUP only set Interrupted(). A SIGHUP that is
// ignored, as under nohup, stays so.
void CatchInterruptions();
bool Interrupted();

// Returns early after an interruption or a child's exit, even one since the last call.
void SleepUntil(std::optional<Instant> deadline);

}  // namespace backseat::cli

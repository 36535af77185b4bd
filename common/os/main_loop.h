#pragma once

#include <functional>

#include "absl/status/status.h"

namespace backseat {

// Runs a service, whose result is the process's exit code. Call it from main, as its last
// statement. Where the system needs the main thread for a loop of its own, `service` gets another
// thread.
int RunBesideMainLoop(const std::function<int()>& service);

// Call first in main, before any thread starts: SIGINT and SIGTERM then wait for
// AwaitStopSignal, and a write that cannot be made is an error, not a signal.
void BlockStopSignals();
void AwaitStopSignal();

// The exit code of a service that cannot run until a person mends something. The
// supervisor gives up on this one, and restarts a service after any other.
inline constexpr int kExitCannotRun = 78;

// Logs an error, and gives main's return value.
int ExitCodeFor(const absl::Status& status);

}  // namespace backseat

#pragma once

#include <functional>

namespace backseat {

// Runs a service, whose result is the process's exit code. Call it from main, as its last
// statement. Where the system needs the main thread for a loop of its own, `service` gets another
// thread.
int RunBesideMainLoop(const std::function<int()>& service);

}  // namespace backseat

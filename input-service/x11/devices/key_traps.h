#pragma once

#include "common/x11/connection.h"

namespace backseat::x11 {

// From now on a key of the person's that would go to `window` is reported to `x` instead, as an
// XInput 2 press. The server keeps it, and all keys after it, until ReleaseTrappedKeys.
void TrapKeys(const Connection& x, xcb_window_t window);
// Keys that wait go on waiting.
void UntrapKeys(const Connection& x, xcb_window_t window);
// They go to the window that has the focus now.
void ReleaseTrappedKeys(const Connection& x);

}  // namespace backseat::x11

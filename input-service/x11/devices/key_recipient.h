#pragma once

#include <functional>

#include "common/x11/connection.h"

namespace backseat::x11 {

// Whether the real keyboard's keys go to the app of `window`. X does not tell who has grabbed a
// device, so this records whom the server gives the key that `tap` presses and releases. The
// server must not be grabbed.
bool RealKeysReachAppOf(const Connection& x, xcb_window_t window, const std::function<void()>& tap);

}  // namespace backseat::x11

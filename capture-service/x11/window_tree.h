#pragma once

#include <vector>

#include "capture-service/image/pixels.h"
#include "common/x11/connection.h"

namespace backseat::capture {

// `window` and every window inside it.
std::vector<xcb_window_t> WithDescendants(const x11::Connection& x, xcb_window_t window);

// The parts of `whole` that the window's shape cuts away.
std::vector<PixelRect> OutsideShape(const x11::Connection& x, xcb_window_t window,
                                    const PixelRect& whole);

}  // namespace backseat::capture

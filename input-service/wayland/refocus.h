#pragma once

#include <set>

#include "common/x11/connection.h"

namespace backseat::wayland {

// Whether a new window that gets no focus still comes out in front of the one that has it.
bool RaisesUnfocusedWindows(const x11::Connection& x);

// Has the compositor give the focus to the window that last had it, of all but these X11 windows.
// No protocol does that, so each compositor is asked in its own way. It may not obey.
void FocusAnyBut(const x11::Connection& x, const std::set<xcb_window_t>& windows);

}  // namespace backseat::wayland

#pragma once

#include <span>
#include <vector>

#include "common/model/geometry.h"
#include "common/x11/connection.h"
#include "common/x11/top_levels.h"

namespace backseat::x11 {

// The primary one first; the whole screen if there is none. The connection needs RandR.
std::vector<DesktopRect> MonitorBounds(const Connection& x);

// Whether the server is that of a Wayland session, and so shows only some of its windows.
bool IsXwayland(const Connection& x);

// X has no notion of a locked screen. A locker shows a window that no window manager handles, and
// grabs the keyboard; some desktops say it only through SaverServices.

// Whether there is such a window: one of a known locker, or any that is in front and fills a
// monitor. `windows` are from front to back.
bool HasLockerWindow(std::span<const TopLevel> windows, std::span<const DesktopRect> monitors);

// By another client. `never_shown` is a window that is not mapped. Nobody notices the question.
bool IsKeyboardGrabbed(const Connection& x, xcb_window_t never_shown);

// XScreenSaver's prompt reads the raw keys of every keyboard, whatever has the focus.
bool LockerHearsEveryKeyboard(const Connection& x);

}  // namespace backseat::x11

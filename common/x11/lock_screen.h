#pragma once

#include <span>

#include "common/x11/top_levels.h"

// X has no notion of a locked screen. A locker shows a window that no window manager handles, and
// grabs the keyboard; some desktops say it only through SaverServices.
namespace backseat::x11 {

// Whether there is such a window: one of a known locker, or any that is in front and fills a
// monitor. `windows` are from front to back.
bool HasLockerWindow(std::span<const TopLevel> windows, std::span<const DesktopRect> monitors);

// By another client. `never_shown` is a window that is not mapped. Nobody notices the question.
bool IsKeyboardGrabbed(const Connection& x, xcb_window_t never_shown);

// XScreenSaver's prompt reads the raw keys of every keyboard, whatever has the focus.
bool LockerHearsEveryKeyboard(const Connection& x);

}  // namespace backseat::x11

#pragma once

#include <functional>
#include <span>
#include <vector>

#include "common/x11/top_levels.h"
#include "input-service/x11/routes/barriers.h"

// An open menu takes the keys of all of its app's windows, whichever has the focus.
namespace backseat::x11 {

// A tooltip or a drag's icon does not.
bool TakesInput(const Connection& x, xcb_window_t popup);

// The open popups of `window` that take input, front to back.
std::vector<xcb_window_t> MenusOf(const Connection& x, std::span<const TopLevel> windows,
                                  xcb_window_t window);

using PressEscape = std::function<void(Reader)>;

// Closes them, within a second. Returns whether there were any.
bool CloseMenus(const Connection& x, Barriers& barriers, Reader owner,
                const PressEscape& press_escape);

// Names `owner` on a popup that names none, so that every service takes it for that window's.
void AdoptPopup(const Connection& x, xcb_window_t popup, xcb_window_t owner);

}  // namespace backseat::x11

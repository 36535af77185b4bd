#pragma once

#include <xcb/xcb.h>

#include <span>
#include <vector>

#include "backseat/ipc/v1/capture.pb.h"
#include "capture-service/backend.h"
#include "capture-service/image/pixels.h"
#include "common/x11/connection.h"
#include "common/x11/top_levels.h"

namespace backseat::capture {

// RandR's monitors, the main one first. There is always one.
std::vector<v1::Display> ReadDisplays(const x11::Connection& x);

// `window` and every window inside it.
std::vector<xcb_window_t> WithDescendants(const x11::Connection& x, xcb_window_t window);

// The parts of `whole` that the window's shape cuts away.
std::vector<PixelRect> OutsideShape(const x11::Connection& x, xcb_window_t window,
                                    const PixelRect& whole);

// From now on the connection hears of each press of the person's mouse buttons, in any window.
void ListenToPresses(const x11::Connection& x);

// Notes where the pointer is, if `event` is such a press. False for an event of another kind.
bool TakePress(const x11::Connection& x, const xcb_generic_event_t& event, Presence& presence);

}  // namespace backseat::capture

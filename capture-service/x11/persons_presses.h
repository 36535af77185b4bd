#pragma once

#include <xcb/xcb.h>

#include "capture-service/backend.h"
#include "common/x11/connection.h"

namespace backseat::capture {

// From now on the connection hears of each press of the person's mouse buttons, in any window.
void ListenToPresses(const x11::Connection& x);

// Notes where the pointer is, if `event` is such a press. False for an event of another kind.
bool TakePress(const x11::Connection& x, const xcb_generic_event_t& event, Presence& presence);

}  // namespace backseat::capture

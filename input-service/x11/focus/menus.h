#pragma once

#include <span>

#include "common/x11/top_levels.h"

// What is done to an app's open popups, so that they leave the person alone.
namespace backseat::x11 {

// Ends every grab whose window is the popup, which stays open.
void EndGrabsOf(const Connection& x, const TopLevel& popup);

// Puts the popup just under `frame`, and marks it for Untuck, which a later run may call too.
void Tuck(const Connection& x, xcb_window_t popup, xcb_window_t frame);
// Puts those of the popups that are marked back on top, in their order.
void Untuck(const Connection& x, std::span<const xcb_window_t> back_to_front);
void UntuckAll(const Connection& x);

}  // namespace backseat::x11

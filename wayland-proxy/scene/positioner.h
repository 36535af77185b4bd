#pragma once

#include "wayland-proxy/relay/relay.h"
#include "wayland-proxy/scene/box.h"

namespace backseat::proxy {

// An app's rules for where a popup goes.
struct Positioner : State {
  Box size;
  // In the parent.
  Box anchor_box;
  uint32_t anchor = XDG_POSITIONER_ANCHOR_NONE;
  uint32_t gravity = XDG_POSITIONER_GRAVITY_NONE;
  uint32_t adjustments = XDG_POSITIONER_CONSTRAINT_ADJUSTMENT_NONE;
  Point offset;
};

void FollowPositioners(Relay& relay);

// Where the app wants the popup, unless it is larger than `room` and may shrink. It is not moved to
// fit, since a picture has no edge, and Qt would not notice. All count from the parent.
Box PlacePopup(const Positioner& rules, const Box& room);

}  // namespace backseat::proxy

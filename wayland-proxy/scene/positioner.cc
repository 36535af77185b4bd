#include "wayland-proxy/scene/positioner.h"

#include <array>

#include "wayland-proxy/scene/surfaces.h"

namespace backseat::proxy {
namespace {

// By the number of an anchor or a gravity: -1 for the left or the top, 1 for the right or the
// bottom.
constexpr auto kDirections = std::to_array<Point>(
    {{0, 0}, {0, -1}, {0, 1}, {-1, 0}, {1, 0}, {-1, -1}, {-1, 1}, {1, -1}, {1, 1}});

struct Span {
  int start = 0;
  int length = 0;
};

// The rules along one axis.
struct Axis {
  int length;
  Span anchor_span;
  int anchor;
  int gravity;
  int offset;
  bool may_shrink;
};

Span PlaceAlong(const Axis& axis, const Span& room) {
  if (axis.may_shrink && axis.length > room.length) return room;
  const int point = axis.anchor_span.start + (axis.anchor_span.length * (1 + axis.anchor) / 2);
  return {point + axis.offset - (axis.length * (1 - axis.gravity) / 2), axis.length};
}

}  // namespace

void FollowPositioners(Relay& relay) {
  const auto on = [&](const char* name, void (*change)(Call&, Positioner&)) {
    relay.OnRequest(xdg_positioner_interface, name,
                    [change](Call& call) { change(call, call.Self<Positioner>()); });
  };
  on("set_size", [](Call& call, Positioner& rules) {
    rules.size = {0, 0, Tamed(call[0].integer()), Tamed(call[1].integer())};
  });
  on("set_anchor_rect", [](Call& call, Positioner& rules) { rules.anchor_box = BoxOf(call); });
  on("set_anchor", [](Call& call, Positioner& rules) { rules.anchor = call[0].word; });
  on("set_gravity", [](Call& call, Positioner& rules) { rules.gravity = call[0].word; });
  on("set_constraint_adjustment",
     [](Call& call, Positioner& rules) { rules.adjustments = call[0].word; });
  on("set_offset", [](Call& call, Positioner& rules) {
    rules.offset = {Tamed(call[0].integer()), Tamed(call[1].integer())};
  });
}

Box PlacePopup(const Positioner& rules, const Box& room) {
  const Point anchor = kDirections.at(rules.anchor % kDirections.size());
  const Point gravity = kDirections.at(rules.gravity % kDirections.size());
  const Box& box = rules.anchor_box;
  const Span across =
      PlaceAlong({rules.size.width,
                  {box.x, box.width},
                  anchor.x,
                  gravity.x,
                  rules.offset.x,
                  (rules.adjustments & XDG_POSITIONER_CONSTRAINT_ADJUSTMENT_RESIZE_X) != 0},
                 {room.x, room.width});
  const Span down =
      PlaceAlong({rules.size.height,
                  {box.y, box.height},
                  anchor.y,
                  gravity.y,
                  rules.offset.y,
                  (rules.adjustments & XDG_POSITIONER_CONSTRAINT_ADJUSTMENT_RESIZE_Y) != 0},
                 {room.y, room.height});
  return {Tamed(across.start), Tamed(down.start), across.length, down.length};
}

}  // namespace backseat::proxy

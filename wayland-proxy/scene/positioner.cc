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

  int end() const { return start + length; }
  bool Fits(const Span& room) const { return start >= room.start && end() <= room.end(); }
};

// The rules along one axis.
struct Axis {
  int length;
  Span anchor_span;
  int anchor;
  int gravity;
  int offset;
  // The bits of the adjustments along x.
  uint32_t adjustments;
};

Span PlaceAlong(const Axis& axis, const Span& room) {
  const auto unadjusted = [&](int sign) {
    const int point =
        axis.anchor_span.start + (axis.anchor_span.length * (1 + sign * axis.anchor) / 2);
    return Span{point + axis.offset - (axis.length * (1 - sign * axis.gravity) / 2), axis.length};
  };
  Span span = unadjusted(1);
  if (span.Fits(room)) return span;
  if ((axis.adjustments & XDG_POSITIONER_CONSTRAINT_ADJUSTMENT_FLIP_X) != 0 &&
      unadjusted(-1).Fits(room)) {
    return unadjusted(-1);
  }
  if ((axis.adjustments & XDG_POSITIONER_CONSTRAINT_ADJUSTMENT_SLIDE_X) != 0) {
    span.start = std::max(room.start, std::min(span.start, room.end() - span.length));
  }
  const int start = std::max(span.start, room.start);
  const Span cut{start, std::min(span.end(), room.end()) - start};
  const bool resizes = (axis.adjustments & XDG_POSITIONER_CONSTRAINT_ADJUSTMENT_RESIZE_X) != 0;
  return resizes && cut.length > 0 ? cut : span;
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
  const Span across = PlaceAlong({rules.size.width,
                                  {box.x, box.width},
                                  anchor.x,
                                  gravity.x,
                                  rules.offset.x,
                                  rules.adjustments},
                                 {room.x, room.width});
  // Each bit for y is the next above that for x.
  const Span down = PlaceAlong({rules.size.height,
                                {box.y, box.height},
                                anchor.y,
                                gravity.y,
                                rules.offset.y,
                                rules.adjustments >> 1U},
                               {room.y, room.height});
  return {Tamed(across.start), Tamed(down.start), across.length, down.length};
}

}  // namespace backseat::proxy

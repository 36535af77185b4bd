#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "common/model/geometry.h"

// Where the tiles rest, how large they are, and where their controls lie.
namespace backseat::mirror {

// Of a tile's longest edge.
inline constexpr double kDefaultEdge = 200;
inline constexpr double kLeastEdge = 100;
inline constexpr double kGreatestEdge = 400;
// Between a host's corner and its anchor.
inline constexpr double kInset = 24;

// From a tile's top left.
using TilePoint = PointIn<struct TileSpace>;
using TileRect = RectIn<TileSpace>;

struct Size {
  double width = 0;
  double height = 0;

  bool operator==(const Size&) const = default;
};

// In points a second.
struct Velocity {
  double x = 0;
  double y = 0;
};

// In the order in which they win a tie.
enum class Corner : uint8_t { kTopLeft, kTopRight, kBottomLeft, kBottomRight };

inline bool IsTop(Corner corner) { return corner <= Corner::kTopRight; }
inline bool IsLeft(Corner corner) {
  return corner == Corner::kTopLeft || corner == Corner::kBottomLeft;
}

// What the mirror may rest on.
struct Host {
  uint64_t id = 0;
  DesktopRect bounds;
  // Not minimized, and on this workspace.
  bool shown = true;
};

struct Stage {
  std::vector<Host> hosts;
  // Of each display, without its panels and docks. The main one is first.
  std::vector<DesktopRect> work_areas;
  // Device pixels for each point.
  double scale = 1;

  // Null if it is gone.
  const Host* Find(uint64_t id) const;
  // Moves `rect` by the least that puts it inside the work area that is closest to `near`.
  DesktopRect KeepVisible(DesktopRect rect, const DesktopRect& near) const;
};

struct Anchor {
  uint64_t host = 0;
  Corner corner = Corner::kBottomRight;

  bool operator==(const Anchor&) const = default;
};

// In whole points, with the window's aspect, unless that would leave no room for the controls.
Size TileSize(Size window, double edge);

// `travel` is how far the pointer has gone down since the gesture began.
double ResizedEdge(double starting_edge, double travel, Corner corner);

// The lead rests on the anchor, and the others in a column from there. They overlap where the
// column would take more than its share of the host.
std::vector<DesktopRect> Slots(const Stage& stage, const Host& host, Corner corner,
                               std::span<const Size> tiles);

// Where a stack from `home` goes when its lead is let go at `lead`.
Anchor AnchorAfterThrow(const Stage& stage, const Host& home, const DesktopRect& lead,
                        Velocity velocity);

enum class Part : uint8_t { kBody, kStop, kHide, kClose, kGrip };

// The grip is opposite the anchor, and the controls are at the top, on the anchor's side.
TileRect RectOf(Part part, Size tile, Corner corner);
Part PartAt(TilePoint point, Size tile, Corner corner);

}  // namespace backseat::mirror

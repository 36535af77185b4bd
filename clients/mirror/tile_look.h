#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "clients/mirror/canvas.h"
#include "common/overlay/ghost_cursor.h"

namespace backseat::mirror {

// A tile's window is larger by this on each side, for the shadow.
inline constexpr double kMargin = 20;
inline constexpr double kRadius = 11;

// What a person must know, whether or not the pointer is on the tile.
enum class Notice : uint8_t { kNone, kStopped, kStopFailed, kNoServer };

// All that decides a tile's pixels, so it is painted anew only when this differs.
struct TileLook {
  Size size;
  Corner corner = Corner::kBottomRight;
  // Device pixels for each point.
  double scale = 1;
  std::string title;
  // Null before the first one.
  std::shared_ptr<const Picture> picture;
  // What the picture shows, from the window's top left.
  RectIn<GhostSpace> shown;
  GhostPose ghost;
  Notice notice = Notice::kNone;
  // Each from 0 to 1: how far the controls show, and the outline that tells of an agent at work.
  double hover = 0;
  double activity = 0;
  Part pointed = Part::kBody;

  bool operator==(const TileLook&) const = default;
};

void PaintTile(const TileLook& look, Canvas& canvas);

}  // namespace backseat::mirror

#include "clients/mirror/tile_look.h"

#include <algorithm>
#include <cmath>

#include "common/overlay/ghost_painter.h"

namespace backseat::mirror {
namespace {

constexpr uint32_t kWhite = 0xffffff;
constexpr uint32_t kBlack = 0;
constexpr uint32_t kInk = 0x1b1b22;
constexpr uint32_t kRed = 0xe5384c;
constexpr double kCaptionHeight = 24;
constexpr double kTextSize = 11.5;
constexpr double kGhostSize = 17;

TileRect Grown(const TileRect& rect, double by) {
  return {rect.x - by, rect.y - by, rect.width + (2 * by), rect.height + (2 * by)};
}

// Faint layers add up to a blur.
void PaintShadow(TileRect body, Canvas& canvas) {
  constexpr double kDrop = 4;
  constexpr int kLayers = 15;
  static_assert(kDrop + kLayers <= kMargin);
  body.y += kDrop;
  for (int layer = -2; layer < kLayers; ++layer) {
    const double left = 1 - (std::max(layer, 0) / static_cast<double>(kLayers));
    canvas.Fill(Grown(body, layer), kRadius + layer, {kBlack, 0.003 + (0.026 * left * left)});
  }
}

// The picture keeps its aspect, but not for the sake of a tile's rounding to whole points.
TileRect Fitted(const TileLook& look) {
  const double scale =
      std::min(look.size.width / look.shown.width, look.size.height / look.shown.height);
  const auto bar = [scale](double tile, double shown) {
    return std::floor((tile - (shown * scale)) / 2 + 0.25);
  };
  const double x = bar(look.size.width, look.shown.width);
  const double y = bar(look.size.height, look.shown.height);
  return {x, y, look.size.width - (2 * x), look.size.height - (2 * y)};
}

void PaintPicture(const TileLook& look, const TileRect& body, Canvas& canvas) {
  if (look.shown.empty()) return;
  const TileRect place = Fitted(look);
  if (look.picture) canvas.Draw(*look.picture, place);
  if (look.ghost.opacity <= 0) return;

  Picture layer{static_cast<int>(body.width * look.scale),
                static_cast<int>(body.height * look.scale),
                {},
                /*translucent=*/true};
  layer.pixels.resize(static_cast<size_t>(layer.width) * layer.height);
  const double scale = place.width / look.shown.width * look.scale;
  const GhostView view{{(place.x * look.scale) - (look.shown.x * scale),
                        (place.y * look.scale) - (look.shown.y * scale)},
                       scale,
                       kGhostSize * look.scale};
  PaintGhost(look.ghost, view, {layer.pixels.data(), layer.width, layer.height, layer.width});
  canvas.Draw(layer, body);
}

std::string CaptionOf(const TileLook& look) {
  if (look.pointed == Part::kHide) return "Hide the mirror";
  if (look.pointed == Part::kClose) return "Close this tile";
  if (look.pointed == Part::kGrip) return "Drag up or down";
  if (look.notice == Notice::kNoServer) return "No server";
  if (look.notice == Notice::kStopFailed) return "Could not stop";
  if (look.notice == Notice::kStopped) {
    return look.pointed == Part::kStop ? "To go on: backseat resume" : "Stopped";
  }
  return look.pointed == Part::kStop ? "Stop the agent" : look.title;
}

void PaintCaption(const TileLook& look, bool alarm, Canvas& canvas) {
  const double opacity = look.notice != Notice::kNone || !look.picture ? 1 : look.hover;
  if (opacity <= 0) return;
  TileRect bar{0, look.size.height - kCaptionHeight, look.size.width, kCaptionHeight};
  canvas.Fill(bar, 0, {alarm ? kRed : kInk, 0.86 * opacity});
  const double grip = IsTop(look.corner) && look.hover > 0 ? 16 : 0;
  bar.x = 10 + (IsLeft(look.corner) ? 0 : grip);
  bar.width -= 20 + grip;
  canvas.Write(CaptionOf(look), bar, kTextSize, {kWhite, opacity});
}

void PaintDisc(const TileLook& look, Part part, const TileRect& rect, Canvas& canvas) {
  const bool pointed = look.pointed == part;
  const uint32_t back = part == Part::kStop ? kRed : pointed ? 0x4a4a58 : kInk;
  canvas.Fill(rect, rect.width / 2, {back, (pointed ? 1 : 0.86) * look.hover});
  canvas.Outline(rect, rect.width / 2, 1, {kWhite, (pointed ? 0.9 : 0.35) * look.hover});
}

void PaintControl(const TileLook& look, Part part, Canvas& canvas) {
  const TileRect rect = RectOf(part, look.size, look.corner);
  PaintDisc(look, part, rect, canvas);
  const Color ink{kWhite, look.hover};
  const auto [x, y] = rect.Center();
  const double arm = rect.width / 6;
  if (part == Part::kStop) {
    canvas.Fill({x - arm, y - arm, 2 * arm, 2 * arm}, 1.5, ink);
  } else if (part == Part::kHide) {
    canvas.Line({x - arm, y}, {x + arm, y}, 2, ink);
  } else {
    canvas.Line({x - arm, y - arm}, {x + arm, y + arm}, 1.7, ink);
    canvas.Line({x - arm, y + arm}, {x + arm, y - arm}, 1.7, ink);
  }
}

// A diagonal arrow with two heads.
void PaintGrip(const TileLook& look, Canvas& canvas) {
  const TileRect rect = Grown(RectOf(Part::kGrip, look.size, look.corner), -2.5);
  // Away from the tile's round corner.
  const double inwards_x = IsLeft(look.corner) ? -1 : 1;
  const double inwards_y = IsTop(look.corner) ? -1 : 1;
  const TileRect disc{rect.x + (2 * inwards_x), rect.y + (2 * inwards_y), rect.width, rect.height};
  PaintDisc(look, Part::kGrip, disc, canvas);
  const Color ink{kWhite, look.hover};
  const TilePoint middle = disc.Center();
  for (const double reach : {-3.2, 3.2}) {
    const TilePoint tip{middle.x + (reach * inwards_x), middle.y + (reach * inwards_y)};
    for (const TilePoint from : {middle, {middle.x, tip.y}, {tip.x, middle.y}}) {
      canvas.Line(from, tip, 1.2, ink);
    }
  }
}

}  // namespace

void PaintTile(const TileLook& look, Canvas& canvas) {
  const TileRect body = RectOf(Part::kBody, look.size, look.corner);
  const bool alarm = look.notice == Notice::kStopped || look.notice == Notice::kStopFailed;
  PaintShadow(body, canvas);
  canvas.Clip(body, kRadius);
  canvas.Fill(body, 0, {0x2a2a33});
  PaintPicture(look, body, canvas);
  if (look.notice == Notice::kNoServer) canvas.Fill(body, 0, {kInk, 0.5});
  PaintCaption(look, alarm, canvas);
  // The clip leaves the inner half of each outline.
  canvas.Outline(body, kRadius, 2, {0x70707c, 0.55});
  if (alarm || look.activity > 0) {
    canvas.Outline(body, kRadius, 4, alarm ? Color{kRed} : Color{kGhostColor, look.activity});
  }
  if (look.hover <= 0) return;
  for (const Part part : {Part::kStop, Part::kHide, Part::kClose}) PaintControl(look, part, canvas);
  PaintGrip(look, canvas);
}

}  // namespace backseat::mirror

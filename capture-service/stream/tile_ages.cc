#include "capture-service/stream/tile_ages.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

namespace backseat::capture {
namespace {

bool SameIn(const PixelRect& area, const Pixels& a, const Pixels& b) {
  for (int y = area.y; y < area.bottom(); ++y) {
    if (!std::equal(a.Row(y) + area.x, a.Row(y) + area.right(), b.Row(y) + area.x)) return false;
  }
  return true;
}

// Joins each run to one of the same span that ends just above it.
std::vector<PixelRect> Stacked(const std::vector<PixelRect>& runs) {
  std::vector<PixelRect> rects;
  for (const PixelRect& run : runs) {
    const auto above = std::ranges::find_if(rects, [&](const PixelRect& rect) {
      return rect.x == run.x && rect.width == run.width && rect.bottom() == run.y;
    });
    if (above != rects.end()) {
      above->height += run.height;
    } else if (rects.size() < TileAges::kMostRects) {
      rects.push_back(run);
    } else {
      return {std::accumulate(runs.begin(), runs.end(), run, std::mem_fn(&PixelRect::Union))};
    }
  }
  return rects;
}

}  // namespace

bool TileAges::Take(const Pixels& next, uint64_t version) {
  const Pixels before = std::exchange(pixels_, next);
  if (before.rect() != next.rect()) {
    tiles_.clear();
    for (int y = 0; y < next.height(); y += kTileSize) {
      for (int x = 0; x < next.width(); x += kTileSize) {
        tiles_.push_back({next.rect().Intersection({x, y, kTileSize, kTileSize}), version});
      }
    }
    return true;
  }
  bool changed = false;
  for (Tile& tile : tiles_) {
    if (SameIn(tile.area, before, next)) continue;
    tile.version = version;
    changed = true;
  }
  return changed;
}

std::vector<PixelRect> TileAges::ChangedSince(uint64_t version) const {
  std::vector<PixelRect> runs;
  for (const Tile& tile : tiles_) {
    if (tile.version <= version) continue;
    if (!runs.empty() && runs.back().y == tile.area.y && runs.back().right() == tile.area.x) {
      runs.back().width += tile.area.width;
    } else {
      runs.push_back(tile.area);
    }
  }
  return Stacked(runs);
}

}  // namespace backseat::capture

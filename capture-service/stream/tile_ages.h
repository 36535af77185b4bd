#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "capture-service/image/pixels.h"

namespace backseat::capture {

// The version at which each tile of a changing picture last changed. One record serves every
// viewer, however far behind.
class TileAges {
 public:
  // A multiple of JPEG's blocks, so that a patch leaves no seam.
  static constexpr int kTileSize = 32;
  static constexpr size_t kMostRects = 32;

  // Versions rise. True if `next` differs from the picture before it. Keeps `next`, uncopied.
  bool Take(const Pixels& next, uint64_t version);
  const Pixels& pixels() const { return pixels_; }

  // Disjoint rectangles that cover all that changed after `version`.
  std::vector<PixelRect> ChangedSince(uint64_t version) const;

 private:
  struct Tile {
    PixelRect area;
    uint64_t version = 0;
  };

  Pixels pixels_;
  // Row by row.
  std::vector<Tile> tiles_;
};

}  // namespace backseat::capture

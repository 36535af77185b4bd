#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "capture-service/image/pixels.h"

namespace backseat::capture {

// Tells where two pictures differ, to the pixel, in 1/128 of their size. Each square tile keeps a
// hash of each of its rows and columns, and a change lies where a changed row crosses a changed
// column. Alpha is ignored.
class Fingerprint {
 public:
  static constexpr int kTileSize = 64;

  struct Tile {
    std::array<uint8_t, kTileSize> columns{};
    std::array<uint8_t, kTileSize> rows{};

    bool operator==(const Tile&) const = default;
  };

  Fingerprint() = default;
  explicit Fingerprint(const Pixels& pixels);
  // Nothing if `tiles` does not fit the size.
  static std::optional<Fingerprint> FromTiles(int width, int height, std::vector<Tile> tiles);

  PixelRect rect() const { return {0, 0, width_, height_}; }
  std::span<const Tile> tiles() const { return tiles_; }

  // The smallest area of whole tiles around `area`, within the picture.
  PixelRect TilesAround(const PixelRect& area) const;
  // Takes new pixels for an area that TilesAround gave.
  void Update(const PixelRect& area, const Pixels& pixels);

  // Rectangles that cover every change, each within one tile. `other` has the same size.
  std::vector<PixelRect> Differences(const Fingerprint& other) const;

 private:
  int width_ = 0;
  int height_ = 0;
  std::vector<Tile> tiles_;
};

}  // namespace backseat::capture

#pragma once

#include <cstdint>
#include <vector>

#include "capture-service/image/pixels.h"

namespace backseat::capture {

// A surface's area as a grid of small square cells, numbered row by row.
class CellGrid {
 public:
  static constexpr int kCellSize = 8;

  explicit CellGrid(const PixelRect& surface) : surface_(surface) {}

  const PixelRect& surface() const { return surface_; }
  int size() const { return Across() * ((surface_.height + kCellSize - 1) / kCellSize); }
  PixelRect RectOf(int cell) const {
    return {cell % Across() * kCellSize, cell / Across() * kCellSize, kCellSize, kCellSize};
  }

  // Calls `visit` with the number of each cell that `area` touches.
  template <typename Visit>
  void ForEachCell(const PixelRect& area, Visit visit) const {
    const PixelRect inside = area.Intersection(surface_);
    for (int y = inside.y / kCellSize; y * kCellSize < inside.bottom(); ++y) {
      for (int x = inside.x / kCellSize; x * kCellSize < inside.right(); ++x) {
        visit((y * Across()) + x);
      }
    }
  }

 private:
  int Across() const { return (surface_.width + kCellSize - 1) / kCellSize; }

  PixelRect surface_;
};

// A set of a surface's cells.
class CellMask {
 public:
  // A bit for each cell. Missing bytes are zeros, so an empty mask takes no room.
  explicit CellMask(const PixelRect& surface = {}, std::vector<uint8_t> bits = {})
      : grid_(surface), bits_(std::move(bits)) {}

  const std::vector<uint8_t>& bits() const { return bits_; }

  void Add(const PixelRect& area) {
    bits_.resize((grid_.size() + 7) / 8);
    grid_.ForEachCell(area, [&](int cell) { bits_[cell / 8] |= 1U << (cell % 8); });
  }

  bool Covers(const PixelRect& area) const {
    if (bits_.empty()) return false;
    bool all = true;
    grid_.ForEachCell(area, [&](size_t cell) { all = all && Has(cell); });
    return all;
  }

  bool Touches(const PixelRect& area) const { return ShareOf(area) > 0; }

  // How many of the cells that `area` touches are in the set, from 0 to 1.
  double ShareOf(const PixelRect& area) const {
    int all = 0;
    int in_set = 0;
    grid_.ForEachCell(area, [&](size_t cell) {
      ++all;
      in_set += Has(cell) ? 1 : 0;
    });
    return all == 0 ? 0 : 1.0 * in_set / all;
  }

 private:
  bool Has(size_t cell) const {
    return cell / 8 < bits_.size() && (bits_[cell / 8] & (1U << (cell % 8))) != 0;
  }

  CellGrid grid_;
  std::vector<uint8_t> bits_;
};

}  // namespace backseat::capture

#include "capture-service/change/fingerprint.h"

namespace backseat::capture {
namespace {

constexpr int kTileSize = Fingerprint::kTileSize;
using Hashes = std::array<uint8_t, kTileSize>;

int TileCount(int length) { return (length + kTileSize - 1) / kTileSize; }

// An odd, random-looking weight for each pixel of a tile. As no two lines share weights, one line
// in 256 misses a change, and independently of the others.
constexpr auto kWeights = [] {
  std::array<std::array<uint32_t, kTileSize>, kTileSize> weights{};
  uint64_t state = 1;
  for (auto& row : weights) {
    for (uint32_t& weight : row) {
      state = (state * 6364136223846793005U) + 1442695040888963407U;
      weight = static_cast<uint32_t>(state >> 32) | 1U;
    }
  }
  return weights;
}();

// The inner loop of every observation: plain enough for the compiler to vectorize.
[[gnu::always_inline]] inline uint32_t AddRow(const uint32_t* __restrict pixels,
                                              const uint32_t* __restrict weights,
                                              uint32_t* __restrict column_sums, int count) {
  uint32_t row_sum = 0;
  for (int x = 0; x < count; ++x) {
    const uint32_t term = (pixels[x] & 0xffffffU) * weights[x];
    column_sums[x] += term;
    row_sum += term;
  }
  return row_sum;
}

// Hashes one row of tiles, walking the memory in order.
[[gnu::always_inline]] inline void HashBandInline(const Pixels& band, Fingerprint::Tile* tiles) {
  std::vector<uint32_t> column_sums(band.width());
  for (int y = 0; y < band.height(); ++y) {
    for (int x = 0; x < band.width(); x += kTileSize) {
      const int count = std::min(kTileSize, band.width() - x);
      tiles[x / kTileSize].rows[y] =
          AddRow(band.Row(y) + x, kWeights[y].data(), &column_sums[x], count) >> 24;
    }
  }
  for (int x = 0; x < band.width(); ++x) {
    tiles[x / kTileSize].columns[x % kTileSize] = column_sums[x] >> 24;
  }
}

#ifdef __x86_64__
// The baseline instruction set cannot multiply 32-bit lanes, which costs three times the time.
[[gnu::target("avx2")]] void HashBandAvx2(const Pixels& band, Fingerprint::Tile* tiles) {
  HashBandInline(band, tiles);
}
#endif

void HashBand(const Pixels& band, Fingerprint::Tile* tiles) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) {
    HashBandAvx2(band, tiles);
    return;
  }
#endif
  HashBandInline(band, tiles);
}

struct Run {
  int start;
  int length;
};

// Runs bridge a gap of two lines, which may be missed changes. If every line was missed, the
// change could be anywhere.
std::vector<Run> ChangedRuns(const Hashes& before, const Hashes& after) {
  constexpr int kBridgedGap = 2;
  std::vector<Run> runs;
  for (int i = 0; i < kTileSize; ++i) {
    if (before[i] == after[i]) continue;
    if (runs.empty() || i - runs.back().start - runs.back().length > kBridgedGap) {
      runs.push_back({i, 0});
    }
    runs.back().length = i - runs.back().start + 1;
  }
  if (runs.empty()) runs.push_back({0, kTileSize});
  return runs;
}

}  // namespace

Fingerprint::Fingerprint(const Pixels& pixels)
    : width_(pixels.width()),
      height_(pixels.height()),
      tiles_(static_cast<size_t>(TileCount(width_)) * TileCount(height_)) {
  Update(rect(), pixels);
}

std::optional<Fingerprint> Fingerprint::FromTiles(int width, int height, std::vector<Tile> tiles) {
  constexpr int kMaxEdge = 1 << 16;
  if (width <= 0 || height <= 0 || width > kMaxEdge || height > kMaxEdge) return std::nullopt;
  if (tiles.size() != static_cast<size_t>(TileCount(width)) * TileCount(height)) {
    return std::nullopt;
  }
  Fingerprint fingerprint;
  fingerprint.width_ = width;
  fingerprint.height_ = height;
  fingerprint.tiles_ = std::move(tiles);
  return fingerprint;
}

PixelRect Fingerprint::TilesAround(const PixelRect& area) const {
  const int left = area.x / kTileSize * kTileSize;
  const int top = area.y / kTileSize * kTileSize;
  return rect().Intersection({left, top, TileCount(area.right() - left) * kTileSize,
                              TileCount(area.bottom() - top) * kTileSize});
}

void Fingerprint::Update(const PixelRect& area, const Pixels& pixels) {
  for (int y = 0; y < area.height; y += kTileSize) {
    const int first = ((area.y + y) / kTileSize * TileCount(width_)) + (area.x / kTileSize);
    HashBand(pixels.Crop({0, y, area.width, kTileSize}), &tiles_[first]);
  }
}

std::vector<PixelRect> Fingerprint::Differences(const Fingerprint& other) const {
  std::vector<PixelRect> differences;
  const int across = TileCount(width_);
  for (int i = 0; i < static_cast<int>(tiles_.size()); ++i) {
    if (tiles_[i] == other.tiles_[i]) continue;
    const std::vector<Run> columns = ChangedRuns(tiles_[i].columns, other.tiles_[i].columns);
    for (const Run& row : ChangedRuns(tiles_[i].rows, other.tiles_[i].rows)) {
      for (const Run& column : columns) {
        const PixelRect in_tile{column.start, row.start, column.length, row.length};
        differences.push_back(
            in_tile.Moved(i % across * kTileSize, i / across * kTileSize).Intersection(rect()));
      }
    }
  }
  return differences;
}

}  // namespace backseat::capture

#include "capture-service/service/undrawn.h"

#include <array>
#include <vector>

namespace backseat::capture {
namespace {

// Chance matches about one pixel in seven at worst. It gives no line this long, and no such share
// of a square of this size.
constexpr int kStretch = 16;
constexpr int kMostInSquare = kStretch * kStretch * 3 / 8;

bool SameColor(uint32_t one, uint32_t other) { return ((one ^ other) & 0xffffff) == 0; }

}  // namespace

uint32_t MarkAt(int x, int y) {
  static constexpr std::array<uint32_t, kMarkPeriod> kMarks{0x010102, 0x010201, 0x020101, 0x010202,
                                                            0x020102, 0x020201, 0x010203};
  return kMarks.at((x + (3 * y)) % kMarkPeriod);
}

bool HasUndrawn(const Pixels& pixels, const Pixels& marked) {
  const int width = pixels.width();
  std::vector<int> down(width);
  std::vector<int> in_square((width / kStretch) + 1);
  for (int y = 0; y < pixels.height(); ++y) {
    if (y % kStretch == 0) std::ranges::fill(in_square, 0);
    const uint32_t* now = pixels.Row(y);
    const uint32_t* then = marked.Row(y);
    for (int x = 0, across = 0; x < width; ++x) {
      if (!SameColor(now[x], then[x])) {
        across = down[x] = 0;
      } else if (++across == kStretch || ++down[x] == kStretch ||
                 ++in_square[x / kStretch] > kMostInSquare) {
        return true;
      }
    }
  }
  return false;
}

void FillUndrawn(const Pixels& pixels, const Pixels& marked, uint32_t color) {
  const Pixels before = pixels.Clone();
  const auto is_drawn_in = [&](int x, int y, uint32_t own) {
    return x >= 0 && y >= 0 && x < before.width() && y < before.height() &&
           SameColor(before.Row(y)[x], own) && !SameColor(marked.Row(y)[x], own);
  };
  for (int y = 0; y < pixels.height(); ++y) {
    for (int x = 0; x < pixels.width(); ++x) {
      const uint32_t own = before.Row(y)[x];
      if (!SameColor(own, marked.Row(y)[x]) || is_drawn_in(x - 1, y, own) ||
          is_drawn_in(x + 1, y, own) || is_drawn_in(x, y - 1, own) || is_drawn_in(x, y + 1, own)) {
        continue;
      }
      pixels.Row(y)[x] = color;
    }
  }
}

}  // namespace backseat::capture

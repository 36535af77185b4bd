#include "capture-service/change/new_marks.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "capture-service/change/caret.h"
#include "capture-service/change/cell_mask.h"

namespace backseat::capture {
namespace {

// In desktop units. No stroke of an ordinary glyph is as long as a side of a control.
constexpr double kShortestSide = 24;
constexpr double kRoundestCorner = 18;
// Between the dots of a dotted outline.
constexpr double kWidestGap = 2;

// The new edges of a spot, from which lines are rubbed out.
class EdgeMap {
 public:
  static constexpr uint8_t kLevel = 1;
  static constexpr uint8_t kUpright = 2;

  explicit EdgeMap(const Spot& spot)
      : area_(spot.rect().Grown(1).Intersection(spot.now().rect())),
        edges_(static_cast<size_t>(area_.width) * area_.height) {
    for (int y = area_.y; y < area_.bottom(); ++y) {
      for (int x = area_.x; x < area_.right(); ++x) {
        At(x, y) = (spot.IsNewEdge(x, y, x, y + 1, Spot::kPalestText) ? kLevel : 0) |
                   (spot.IsNewEdge(x, y, x + 1, y, Spot::kPalestText) ? kUpright : 0);
      }
    }
  }

  // Of edges that run that way, with gaps of up to `gap`.
  std::vector<PixelRect> Lines(uint8_t way, int shortest, int gap) {
    const bool level = way == kLevel;
    const int length = level ? area_.width : area_.height;
    std::vector<PixelRect> lines;
    for (int across = 0; across < (level ? area_.height : area_.width); ++across) {
      PixelRect line;
      for (int along = 0, last = 0; along <= length + gap; ++along) {
        const PixelRect pixel{area_.x + (level ? along : across),
                              area_.y + (level ? across : along), 1, 1};
        if (along < length && (At(pixel.x, pixel.y) & way) != 0) {
          line = line.Union(pixel);
          last = along;
        } else if (!line.empty() && along - last > gap) {
          if (std::max(line.width, line.height) >= shortest) lines.push_back(line);
          line = {};
        }
      }
    }
    return lines;
  }

  void RubOut(const PixelRect& rect) {
    const PixelRect inside = rect.Intersection(area_);
    for (int y = inside.y; y < inside.bottom(); ++y) std::fill_n(&At(inside.x, y), inside.width, 0);
  }

  std::vector<PixelRect> Rest() {
    const CellGrid grid({0, 0, area_.width, area_.height});
    std::vector<PixelRect> rest;
    for (int cell = 0; cell < grid.size(); ++cell) {
      const PixelRect square = grid.RectOf(cell).Moved(area_.x, area_.y).Intersection(area_);
      for (int y = square.y; y < square.bottom(); ++y) {
        const uint8_t* row = &At(square.x, y);
        if (std::count(row, row + square.width, 0) == square.width) continue;
        rest.push_back(square);
        break;
      }
    }
    return rest;
  }

 private:
  uint8_t& At(int x, int y) {
    return edges_[(static_cast<size_t>(y - area_.y) * area_.width) + x - area_.x];
  }

  const PixelRect area_;
  std::vector<uint8_t> edges_;
};

}  // namespace

std::vector<PixelRect> NewMarks(const Spot& spot) {
  const auto pixels = [&](double units) {
    return static_cast<int>(std::lround(units * spot.scale()));
  };
  EdgeMap edges(spot);
  const std::vector<PixelRect> sides =
      edges.Lines(EdgeMap::kUpright, pixels(kShortestSide), pixels(kWidestGap));
  for (const PixelRect& line :
       edges.Lines(EdgeMap::kLevel, pixels(kShortestSide), pixels(kWidestGap))) {
    edges.RubOut(line.Grown(1));
    const int reach = std::min(pixels(kRoundestCorner), line.width / 2);
    for (const int x : {line.x - reach, line.right() - 2}) {
      edges.RubOut({x, line.y - reach, reach + 2, (2 * reach) + 1});
    }
  }
  for (const PixelRect& line : sides) edges.RubOut(line.Grown(1));

  PixelRect caret;
  // A glyph that touches the caret breaks its edge.
  for (const PixelRect& line :
       edges.Lines(EdgeMap::kUpright, pixels(kTallestStroke + 1), pixels(1)))
    caret = caret.Union(line);
  // An edge is counted at the pixel before it.
  if (!caret.empty() && caret.width <= pixels(kWidestCaret + 1)) edges.RubOut(caret.Grown(1));
  return edges.Rest();
}

}  // namespace backseat::capture

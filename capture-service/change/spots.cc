#include "capture-service/change/spots.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "capture-service/change/spot.h"

namespace backseat::capture {
namespace {

// Differences this near to each other are one spot, as the dots of a focus ring are.
constexpr int kCell = 4;

// In levels of brightness, of 255.
constexpr int kWeakestEdge = 40;

// In desktop units.
constexpr double kThickestLine = 3;
constexpr double kShortestLine = 6;
constexpr double kSmallestControl = 12;

bool IsLine(const PixelRect& area, double scale, int margin = 0) {
  const auto [thickness, length] = std::minmax(area.width, area.height);
  return thickness - margin <= kThickestLine * scale && length >= kShortestLine * scale;
}

// Where a control has its border and its focus ring.
bool IsOnRim(const Spot& spot, int x, int y) {
  const PixelRect& rect = spot.rect();
  const double rim = (std::min(spot.width(), spot.height()) < 24 ? 3 : 6) * spot.scale();
  const double from_side = std::min(x + 1 - rect.x, rect.right() - 1 - x);
  const double from_top = std::min(y + 1 - rect.y, rect.bottom() - 1 - y);
  const double radius = std::min(std::min(rect.width, rect.height) / 2.0, 24 * spot.scale());
  if (from_side >= radius || from_top >= radius) return std::min(from_side, from_top) <= rim;
  return std::hypot(radius - from_side, radius - from_top) >= radius - rim;
}

// Of its new edges, or of those inside its rim. A line is a caret, or what underlines a link.
bool HasNothingOrLine(const Spot& spot, bool inside_rim) {
  const PixelRect area = spot.rect().Grown(1).Intersection(spot.now().rect());
  PixelRect edges;
  for (int y = area.y; y < area.bottom(); ++y) {
    for (int x = area.x; x < area.right(); ++x) {
      const bool is_new = spot.IsNewEdge(x, y, x + 1, y, kWeakestEdge) ||
                          spot.IsNewEdge(x, y, x, y + 1, kWeakestEdge);
      if (is_new && !(inside_rim && IsOnRim(spot, x, y))) edges = edges.Union({x, y, 1, 1});
    }
    if (std::min(edges.width, edges.height) - 1 > kThickestLine * spot.scale()) return false;
  }
  // An edge is counted at the pixel before it.
  return edges.empty() || IsLine(edges, spot.scale(), /*margin=*/1);
}

// Its outline may be dotted, and its corners round.
bool IsBox(const Spot& spot) {
  return std::min(spot.width(), spot.height()) >= kSmallestControl && spot.HasSides(0.3, 2);
}

SpotKind Judge(const Spot& spot) {
  if (IsLine(spot.rect(), spot.scale()) || spot.IsBlockCaret()) return SpotKind::kDecoration;
  if (!HasNothingOrLine(spot, false) && !(IsBox(spot) && HasNothingOrLine(spot, true))) {
    return SpotKind::kContent;
  }
  // No highlight is so large, so half of its strength is enough.
  const bool tall = spot.height() > Spot::kTallestHighlight;
  if (spot.ShareChanged(Spot::kStrongestTint / (tall ? 2 : 1)) < 0.7) return SpotKind::kDecoration;
  const bool control_sized =
      std::max(spot.width(), spot.height()) > Spot::kLargestCheckbox && !tall;
  return control_sized ? SpotKind::kFill : SpotKind::kContent;
}

// Takes `first` and all cells that are connected to it out of `open`, a grid with an empty margin.
std::vector<int> TakeConnected(int first, int across, std::vector<bool>& open) {
  std::vector<int> taken;
  const auto take = [&](int cell) {
    if (!open[cell]) return;
    open[cell] = false;
    taken.push_back(cell);
  };
  take(first);
  for (size_t done = 0; done != taken.size();) {
    const int cell = taken[done++];
    for (const int row : {cell - across, cell, cell + across}) {
      for (const int neighbour : {row - 1, row, row + 1}) take(neighbour);
    }
  }
  return taken;
}

// Two controls that lie close together make one spot. This cuts it where a row, or else a column,
// has not changed.
std::optional<std::pair<PixelRect, PixelRect>> Halves(const GreyPicture& before,
                                                      const GreyPicture& now, const PixelRect& spot,
                                                      double scale) {
  const int least = static_cast<int>(kSmallestControl * scale);
  if (std::min(spot.width, spot.height) < least) return std::nullopt;
  const auto changed = [&](int x, int y, int width, int height) {
    return before.DifferenceIn({spot.x + x, spot.y + y, width, height}, now);
  };
  const int width = spot.width;
  const int height = spot.height;
  for (int y = least; y < height - least; ++y) {
    if (!changed(0, y, width, 1).empty()) continue;
    return std::pair(changed(0, 0, width, y), changed(0, y, width, height - y));
  }
  for (int x = least; x < width - least; ++x) {
    if (!changed(x, 0, 1, height).empty()) continue;
    return std::pair(changed(0, 0, x, height), changed(x, 0, width - x, height));
  }
  return std::nullopt;
}

}  // namespace

std::vector<PixelRect> FindSpots(const GreyPicture& before, const GreyPicture& now,
                                 std::span<const PixelRect> changes, int faintest) {
  // With a margin of one cell all round, so that each changed cell has eight neighbours.
  const int across = (now.rect().width / kCell) + 3;
  const int down = (now.rect().height / kCell) + 3;
  const auto rect_of = [&](int cell) {
    return PixelRect{((cell % across) - 1) * kCell, ((cell / across) - 1) * kCell, kCell, kCell};
  };
  std::vector<bool> open(static_cast<size_t>(across) * down);
  std::vector<int> changed;
  for (const PixelRect& change : changes) {
    for (int y = change.y / kCell; y * kCell < change.bottom(); ++y) {
      for (int x = change.x / kCell; x * kCell < change.right(); ++x) {
        const int cell = ((y + 1) * across) + x + 1;
        if (open[cell] || before.DifferenceIn(rect_of(cell), now, faintest).empty()) continue;
        open[cell] = true;
        changed.push_back(cell);
      }
    }
  }
  std::vector<PixelRect> spots;
  for (const int first : changed) {
    PixelRect spot;
    for (const int cell : TakeConnected(first, across, open)) spot = spot.Union(rect_of(cell));
    if (!spot.empty()) spots.push_back(before.DifferenceIn(spot, now, faintest));
  }
  return spots;
}

SpotKind JudgeSpot(const GreyPicture& before, const GreyPicture& now, const PixelRect& spot,
                   double scale) {
  const SpotKind whole = Judge({before, now, spot, scale});
  const auto halves = whole == SpotKind::kContent ? Halves(before, now, spot, scale) : std::nullopt;
  if (!halves) return whole;
  return std::max(Judge({before, now, halves->first, scale}),
                  Judge({before, now, halves->second, scale}));
}

}  // namespace backseat::capture

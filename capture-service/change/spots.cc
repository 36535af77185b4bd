#include "capture-service/change/spots.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <optional>
#include <utility>

namespace backseat::capture {
namespace {

// Differences this near to each other are one spot, as the dots of a focus ring are.
constexpr int kCell = 4;

// In levels of brightness, of 255.
constexpr int kStrongestTint = 24;
constexpr int kWeakestEdge = 40;
constexpr int kStrongestNoEdge = 4;

// In desktop units.
constexpr double kThickestLine = 3;
constexpr double kShortestLine = 6;
constexpr double kSmallestControl = 12;
constexpr double kLargestCheckbox = 20;
constexpr double kTallestHighlight = 160;

class Spot {
 public:
  Spot(const GreyPicture& before, const GreyPicture& now, const PixelRect& rect, double scale)
      : before_(before),
        now_(now),
        rect_(rect),
        scale_(scale),
        width_(rect.width / scale),
        height_(rect.height / scale) {}

  SpotKind Judge() const {
    if (IsLine(rect_) || IsBlockCaret()) return SpotKind::kDecoration;
    if (!IsNothingOrLine(/*rim=*/0) && !(IsBox() && IsNothingOrLine(Rim()))) {
      return SpotKind::kContent;
    }
    // No highlight is so large, so half of its strength is enough.
    const int tint = height_ > kTallestHighlight ? kStrongestTint / 2 : kStrongestTint;
    if (ShareChanged(rect_, tint) < 0.7) return SpotKind::kDecoration;
    const bool control_sized =
        std::max(width_, height_) > kLargestCheckbox && height_ <= kTallestHighlight;
    return control_sized ? SpotKind::kFill : SpotKind::kContent;
  }

 private:
  int Change(int x, int y) const { return std::abs(before_.At(x, y) - now_.At(x, y)); }

  double ShareChanged(const PixelRect& area, int by_more_than) const {
    int count = 0;
    for (int y = area.y; y < area.bottom(); ++y) {
      for (int x = area.x; x < area.right(); ++x) count += Change(x, y) > by_more_than ? 1 : 0;
    }
    return 1.0 * count / area.width / area.height;
  }

  bool IsLine(const PixelRect& area, int margin = 0) const {
    const auto [thickness, length] = std::minmax(area.width, area.height);
    return thickness - margin <= kThickestLine * scale_ && length >= kShortestLine * scale_;
  }

  // Whether so much of each side has changed, at the rectangle's edge or up to `depth` inside it.
  bool HasSides(double share, int depth) const {
    const auto has_side = [&](PixelRect line, int dx, int dy) {
      for (int i = 0; i <= depth; ++i, line = line.Moved(dx, dy)) {
        if (ShareChanged(line, 0) >= share) return true;
      }
      return false;
    };
    return has_side({rect_.x, rect_.y, rect_.width, 1}, 0, 1) &&
           has_side({rect_.x, rect_.bottom() - 1, rect_.width, 1}, 0, -1) &&
           has_side({rect_.x, rect_.y, 1, rect_.height}, 1, 0) &&
           has_side({rect_.right() - 1, rect_.y, 1, rect_.height}, -1, 0);
  }

  // One character's cell, filled or outlined.
  bool IsBlockCaret() const {
    if (height_ < 10 || height_ > 48 || width_ > 0.7 * height_) return false;
    const PixelRect inside = rect_.Grown(-static_cast<int>(std::ceil(scale_)));
    return ShareChanged(rect_, kStrongestTint) >= 0.85 ||
           (HasSides(0.95, 0) && before_.DifferenceIn(inside, now_).empty());
  }

  // Its outline may be dotted, and its corners round.
  bool IsBox() const { return std::min(width_, height_) >= kSmallestControl && HasSides(0.3, 2); }

  // How far into a box its border and its focus ring reach.
  double Rim() const { return (std::min(width_, height_) < 24 ? 3 : 6) * scale_; }

  bool IsOnRim(int x, int y, double rim) const {
    if (rim == 0) return false;
    const double from_side = std::min(x + 1 - rect_.x, rect_.right() - 1 - x);
    const double from_top = std::min(y + 1 - rect_.y, rect_.bottom() - 1 - y);
    const double radius = std::min(std::min(rect_.width, rect_.height) / 2.0, 24 * scale_);
    if (from_side >= radius || from_top >= radius) return std::min(from_side, from_top) <= rim;
    return std::hypot(radius - from_side, radius - from_top) >= radius - rim;
  }

  // Between a pixel and its neighbour there is an edge in one picture, and none in the other.
  bool IsNewEdge(int x, int y, int next_x, int next_y) const {
    if (next_x >= now_.rect().width || next_y >= now_.rect().height) return false;
    const int was = std::abs(before_.At(x, y) - before_.At(next_x, next_y));
    const int is = std::abs(now_.At(x, y) - now_.At(next_x, next_y));
    return std::min(was, is) <= kStrongestNoEdge && std::max(was, is) >= kWeakestEdge;
  }

  // Of the new edges inside the rim. A line is a caret, or what underlines a link.
  bool IsNothingOrLine(double rim) const {
    const PixelRect area = rect_.Grown(1).Intersection(now_.rect());
    PixelRect edges;
    for (int y = area.y; y < area.bottom(); ++y) {
      for (int x = area.x; x < area.right(); ++x) {
        if ((IsNewEdge(x, y, x + 1, y) || IsNewEdge(x, y, x, y + 1)) && !IsOnRim(x, y, rim)) {
          edges = edges.Union({x, y, 1, 1});
        }
      }
      if (std::min(edges.width, edges.height) - 1 > kThickestLine * scale_) return false;
    }
    // An edge is counted at the pixel before it.
    return edges.empty() || IsLine(edges, /*margin=*/1);
  }

  const GreyPicture& before_;
  const GreyPicture& now_;
  const PixelRect rect_;
  const double scale_;
  // In desktop units.
  const double width_;
  const double height_;
};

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
                                 std::span<const PixelRect> changes) {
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
        if (open[cell] || before.DifferenceIn(rect_of(cell), now).empty()) continue;
        open[cell] = true;
        changed.push_back(cell);
      }
    }
  }
  std::vector<PixelRect> spots;
  for (const int first : changed) {
    PixelRect spot;
    for (const int cell : TakeConnected(first, across, open)) spot = spot.Union(rect_of(cell));
    if (!spot.empty()) spots.push_back(before.DifferenceIn(spot, now));
  }
  return spots;
}

SpotKind JudgeSpot(const GreyPicture& before, const GreyPicture& now, const PixelRect& spot,
                   double scale) {
  const SpotKind whole = Spot(before, now, spot, scale).Judge();
  const auto halves = whole == SpotKind::kContent ? Halves(before, now, spot, scale) : std::nullopt;
  if (!halves) return whole;
  return std::max(Spot(before, now, halves->first, scale).Judge(),
                  Spot(before, now, halves->second, scale).Judge());
}

}  // namespace backseat::capture

#include "capture-service/change/glyphs.h"

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "capture-service/change/caret.h"

namespace backseat::capture {
namespace {

// In desktop units.
constexpr double kWidestThinLetter = 4;
constexpr double kLowestFigure = 7;
constexpr double kTallestFigure = 64;
constexpr double kTallestHairline = 14;
constexpr double kTallestBar = 40;
constexpr double kBlankMargin = 4;

int EdgesIn(const GreyPicture& picture, const PixelRect& area) {
  const PixelRect inside = area.Intersection(picture.rect());
  int edges = 0;
  for (int y = inside.y; y < inside.bottom(); ++y) {
    for (int x = inside.x + 1; x < inside.right(); ++x) {
      edges += std::abs(picture.At(x, y) - picture.At(x - 1, y)) >= Spot::kPalestText ? 1 : 0;
    }
  }
  return edges;
}

// Narrower than a terminal's caret, and lower than a scrollbar.
bool IsBar(const Spot& spot) {
  return spot.width() <= 0.36 * spot.height() && spot.height() >= kLowestFigure &&
         spot.height() < kTallestBar && spot.ShareChanged(Spot::kPalestText) >= 0.5;
}

bool HasSoftSides(const Spot& spot) {
  const PixelRect& rect = spot.rect();
  const int y = rect.y + (rect.height / 2);
  const auto step = [&](int x) { return std::abs(spot.now().At(x, y) - spot.before().At(x, y)); };
  const int middle = step(rect.x + (rect.width / 2));
  return spot.width() >= kWidestCaret &&
         std::min(step(rect.x), step(rect.right() - 1)) < middle - Spot::kPalestText;
}

// What stands out from the background in a part of a picture.
class Ink {
 public:
  Ink(const GreyPicture& picture, const PixelRect& area)
      : picture_(picture), area_(area.Intersection(picture.rect())) {
    std::vector<int> levels;
    for (int y = area_.y; y < area_.bottom(); ++y) {
      for (int x = area_.x; x < area_.right(); ++x) levels.push_back(picture.At(x, y));
    }
    std::ranges::sort(levels);
    ground_ = levels[levels.size() / 2];
    least_ = std::max(Spot::kPalestText,
                      std::max(ground_ - levels.front(), levels.back() - ground_) * 2 / 5);
  }

  PixelRect In(const PixelRect& rect) const {
    const PixelRect inside = rect.Intersection(area_);
    PixelRect box;
    for (int y = inside.y; y < inside.bottom(); ++y) {
      for (int x = inside.x; x < inside.right(); ++x) {
        if (std::abs(picture_.At(x, y) - ground_) >= least_) box = box.Union({x, y, 1, 1});
      }
    }
    return box;
  }

  // The shapes that reach into `rect`, parted by empty columns.
  std::vector<PixelRect> ShapesAt(const PixelRect& rect) const {
    int top = rect.y;
    int bottom = rect.bottom();
    while (!In({rect.x, top - 1, rect.width, 1}).empty()) --top;
    while (!In({rect.x, bottom, rect.width, 1}).empty()) ++bottom;
    std::vector<PixelRect> shapes;
    PixelRect shape;
    for (int x = area_.x; x <= area_.right(); ++x) {
      const PixelRect column = In({x, top, 1, bottom - top});
      if (column.empty() && !shape.Intersection(rect).empty()) shapes.push_back(shape);
      shape = column.empty() ? PixelRect() : shape.Union(column);
    }
    return shapes;
  }

  // Dots have gaps between their rows.
  bool IsUnbroken(const PixelRect& shape) const {
    for (int y = shape.y; y < shape.bottom(); ++y) {
      if (In({shape.x, y, shape.width, 1}).empty()) return false;
    }
    return true;
  }

  bool IsHollow(const PixelRect& rect) const {
    const int dx = rect.width / 3;
    const int dy = rect.height / 3;
    return In({rect.x + dx, rect.y + dy, rect.width - (2 * dx), rect.height - (2 * dy)}).empty();
  }

  // As each digit but 0 and 1, and neither an arc nor a slash: a column crosses it twice, and it
  // passes through its own middle.
  bool Winds(const PixelRect& shape) const {
    if (shape.width < 0.45 * shape.height || IsHollow(shape)) return false;
    for (int x = shape.x; x < shape.right(); ++x) {
      const PixelRect column = In({x, shape.y, 1, shape.height});
      if (!IsUnbroken(column)) return true;
    }
    return false;
  }

 private:
  const GreyPicture& picture_;
  const PixelRect area_;
  int ground_ = 0;
  int least_ = 0;
};

}  // namespace

bool IsStrokeOfText(const Spot& spot) {
  if (!IsBar(spot)) return false;
  if (spot.height() <= kTallestStroke || HasSoftSides(spot)) return true;
  // Beside letters such as g and y, a caret too seems to stand on the baseline.
  if (spot.width() <= 1 && spot.height() > kTallestHairline) return false;
  const PixelRect& rect = spot.rect();
  const auto beside = [&](int y, int height, int reach) {
    return EdgesIn(spot.now(), {rect.x - reach, y, reach, height}) +
           EdgesIn(spot.now(), {rect.right(), y, reach, height});
  };
  const auto in_row = [&](int y) { return beside(y, 1, 3 * rect.height); };
  if (beside(rect.y, rect.height, rect.height) == 0) return false;
  int most = 0;
  for (int y = rect.y + (rect.height / 2); y < rect.bottom(); ++y) most = std::max(most, in_row(y));
  const int foot = in_row(rect.bottom() - 1);
  return 2 * foot > most && 2 * in_row(rect.bottom() + 1) < foot;
}

bool HasLetterBesideCaret(const Spot& spot) {
  if (spot.width() > kWidestCaret + kWidestThinLetter || spot.height() <= kTallestStroke)
    return false;
  const PixelRect& rect = spot.rect();
  bool has_caret = false;
  bool has_letter = false;
  for (int x = rect.x; x < rect.right(); ++x) {
    const PixelRect column{x, rect.y, 1, rect.height};
    const PixelRect changed = spot.before().DifferenceIn(column, spot.now(), Spot::kPalestText);
    has_caret |= changed == column;
    // A scrollbar changes beside itself too, where it crosses a selected row.
    has_letter |= 3 * changed.height >= rect.height && changed.y > rect.y &&
                  changed.bottom() < rect.bottom() - 1;
  }
  return has_caret && has_letter;
}

bool ShowsFigures(const Spot& spot) {
  if (spot.height() > kTallestFigure) return false;
  const PixelRect& rect = spot.rect();
  const PixelRect around = rect.Grown(std::max(rect.height, 8));
  const Ink before(spot.before(), around);
  const Ink now(spot.now(), around);
  // An arc can be as narrow as a digit, but the circle that it runs on is hollow.
  const bool is_ring =
      std::abs(spot.width() - spot.height()) <= 2 && before.IsHollow(rect) && now.IsHollow(rect);
  const int reach = rect.height / 2;
  const bool is_in_word = !now.In({rect.x - reach, rect.y, reach - 1, rect.height}).empty() ||
                          !now.In({rect.right() + 1, rect.y, reach - 1, rect.height}).empty();
  const auto is_figure = [&](const Ink& ink, const PixelRect& shape) {
    return shape.height >= kLowestFigure * spot.scale() && shape.width <= 0.9 * shape.height &&
           !(is_ring && shape.height <= rect.height + 2) && ink.IsUnbroken(shape);
  };
  const auto has_figure = [&](const Ink& ink, const Ink& other) {
    return std::ranges::any_of(ink.ShapesAt(rect), [&](const PixelRect& shape) {
      if (!is_figure(ink, shape) || !ink.Winds(shape)) return false;
      const auto is_level = [&](const PixelRect& rival) {
        return std::abs(rival.y - shape.y) <= 1 && std::abs(rival.bottom() - shape.bottom()) <= 1;
      };
      // There the other digit may be wide, have faint strokes, or touch its neighbour.
      if (is_in_word && is_level(other.In({shape.x, shape.y - 2, shape.width, shape.height + 4})))
        return true;
      return std::ranges::any_of(other.ShapesAt(rect), [&](const PixelRect& rival) {
        return is_level(rival) && is_figure(other, rival);
      });
    });
  };
  return has_figure(before, now) || has_figure(now, before);
}

bool IsBlankNow(const Spot& spot) {
  const int margin = static_cast<int>(kBlankMargin * spot.scale());
  return EdgesIn(spot.now(), spot.rect().Grown(margin)) == 0;
}

}  // namespace backseat::capture

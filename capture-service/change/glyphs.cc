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

  // As a 0: closed on all four sides of an empty middle. An arc that is so far closed is round.
  bool IsOval(const PixelRect& shape) const {
    const int x = shape.x + (shape.width / 2);
    const int y = shape.y + (shape.height / 2);
    return shape.width <= 0.8 * shape.height && In({x, y, 1, 1}).empty() &&
           In({x, shape.y, 1, shape.height}).height >= shape.height - 1 &&
           In({shape.x, y, shape.width, 1}).width == shape.width;
  }

 private:
  const GreyPicture& picture_;
  const PixelRect area_;
  int ground_ = 0;
  int least_ = 0;
};

// Looks for a clear digit in either picture of a spot, with another in its place in the other.
class Figures {
 public:
  explicit Figures(const Spot& spot)
      : rect_(spot.rect()),
        lowest_(kLowestFigure * spot.scale()),
        before_(spot.before(), Around()),
        now_(spot.now(), Around()),
        is_ring_(std::abs(spot.width() - spot.height()) <= 2 && before_.IsHollow(rect_) &&
                 now_.IsHollow(rect_)) {}

  bool AreShown() const { return HasDigit(before_, now_) || HasDigit(now_, before_); }

 private:
  PixelRect Around() const { return rect_.Grown(std::max(rect_.height, 8)); }

  static bool AreLevel(const PixelRect& a, const PixelRect& b) {
    return std::abs(a.y - b.y) <= 1 && std::abs(a.bottom() - b.bottom()) <= 1;
  }

  bool IsFigure(const Ink& ink, const PixelRect& shape) const {
    return shape.height >= lowest_ && shape.width <= 0.9 * shape.height &&
           !(is_ring_ && shape.height <= rect_.height + 2) && ink.IsUnbroken(shape);
  }

  bool HasRival(const PixelRect& digit, const Ink& other) const {
    // The other digit may be wide, have faint strokes, or touch its neighbour.
    const PixelRect place{digit.x, digit.y - 2, digit.width, digit.height + 4};
    if (AreLevel(digit, other.In(place))) return true;
    return std::ranges::any_of(other.ShapesAt(rect_), [&](const PixelRect& rival) {
      return AreLevel(digit, rival) && IsFigure(other, rival);
    });
  }

  bool HasDigit(const Ink& ink, const Ink& other) const {
    return std::ranges::any_of(ink.ShapesAt(rect_), [&](const PixelRect& shape) {
      return IsFigure(ink, shape) && (ink.Winds(shape) || ink.IsOval(shape)) &&
             HasRival(shape, other);
    });
  }

  const PixelRect rect_;
  const double lowest_;
  const Ink before_;
  const Ink now_;
  // An arc can be as narrow as a digit, but the circle that it runs on is hollow.
  const bool is_ring_;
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
  return spot.height() <= kTallestFigure && Figures(spot).AreShown();
}

bool IsBlankNow(const Spot& spot) {
  const int margin = static_cast<int>(kBlankMargin * spot.scale());
  return EdgesIn(spot.now(), spot.rect().Grown(margin)) == 0;
}

}  // namespace backseat::capture

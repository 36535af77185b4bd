#include "capture-service/change/spot_look.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <optional>

#include "capture-service/change/new_marks.h"

namespace backseat::capture {
namespace {

// In desktop units.
constexpr double kThickestStroke = 3;
constexpr double kShortestCaret = 11;
// Longer than a minus sign.
constexpr double kShortestUnderline = 18;
constexpr double kWidestScrollbar = 16;
constexpr double kThickestBar = 12;

// A caret has one column that changes all the way down. A curve of a glyph has none.
bool IsUpright(const Spot& spot) {
  if (spot.width() > kThickestStroke || spot.height() < kShortestCaret) return false;
  const PixelRect& rect = spot.rect();
  for (int x = rect.x; x < rect.right(); ++x) {
    if (spot.At({x, rect.y, 1, rect.height}).ShareChanged(kFaintestChange) >= 0.8) return true;
  }
  return false;
}

bool CrossesGlyphs(const GreyPicture& picture, const PixelRect& line, int y) {
  if (y < 0 || y >= picture.rect().height) return false;
  int edges = 0;
  for (int x = line.x + 1; x < line.right(); ++x) {
    edges += std::abs(picture.At(x, y) - picture.At(x - 1, y)) >= Spot::kPalestText ? 1 : 0;
  }
  return edges > line.width / 6;
}

// Straight or wavy.
bool IsLevelLine(const Spot& spot) {
  return spot.height() <= kThickestStroke + 2 && spot.width() >= kShortestUnderline;
}

bool StrikesThrough(const Spot& spot) {
  const PixelRect& line = spot.rect();
  const int away = static_cast<int>(std::ceil(2 * spot.scale()));
  return CrossesGlyphs(spot.now(), line, line.y - away) &&
         CrossesGlyphs(spot.now(), line, line.bottom() + away - 1);
}

// As one that shows only while the pointer moves.
bool IsScrollbar(const Spot& spot) {
  return spot.width() <= kWidestScrollbar && spot.height() >= 40 &&
         spot.ShareChanged(kFaintestChange - 1) >= 0.6;
}

// The end of a progress bar has moved along its track, or its block has gone elsewhere.
bool IsProgress(const Spot& spot) {
  if (spot.height() < 3 || spot.height() > kThickestBar ||
      spot.ShareChanged(Spot::kStrongestTint) < 0.75)
    return false;
  if (spot.width() >= 3 * kThickestBar && spot.height() <= kThickestBar / 2) return true;
  const PixelRect& rect = spot.rect();
  const int x = rect.x + (rect.width / 2);
  const int y = rect.y + (rect.height / 2);
  const int reach = static_cast<int>(kThickestBar * spot.scale());
  // In that picture the spot is a part of something that goes on to one side.
  const auto goes_on = [&](const GreyPicture& picture, int step) {
    const int end = step < 0 ? rect.x - reach : rect.right() + reach;
    if (end < 0 || end >= picture.rect().width) return false;
    for (int at = x; at != end; at += step) {
      if (std::abs(picture.At(at, y) - picture.At(x, y)) > Spot::kStrongestTint) return false;
    }
    return true;
  };
  return (goes_on(spot.before(), -1) || goes_on(spot.before(), 1)) &&
         (goes_on(spot.now(), -1) || goes_on(spot.now(), 1));
}

// One character's cell, filled or outlined. A thin glyph, such as a 1, fills most of its rectangle
// too.
bool IsBlockCaret(const Spot& spot) {
  return spot.IsBlockCaret() && (spot.width() >= 5 || spot.ShareChanged(Spot::kStrongestTint) == 1);
}

bool IsSquareRing(const Spot& spot) {
  const PixelRect inside = spot.rect().Grown(-static_cast<int>(4 * spot.scale()));
  return spot.height() >= 14 && std::abs(spot.width() - spot.height()) <= 2 &&
         spot.HasSides(0.3, 2) &&
         spot.before().DifferenceIn(inside, spot.now(), Spot::kStrongestTint).empty();
}

bool IsColoured(GreyPicture::Hue hue) {
  return std::abs(hue.blue) + std::abs(hue.red) >= GreyPicture::kClearHue / 2;
}

std::optional<Fill> AsFill(const Spot& spot) {
  const PixelRect& rect = spot.rect();
  int darker = 0;
  int lighter = 0;
  int changed = 0;
  int strong = 0;
  int other_hue = 0;
  for (int y = rect.y; y < rect.bottom(); ++y) {
    for (int x = rect.x; x < rect.right(); ++x) {
      const int step = spot.now().At(x, y) - spot.before().At(x, y);
      const bool hue = spot.now().HueDiffers(x, y, spot.before());
      darker += step <= -kFaintestChange ? 1 : 0;
      lighter += step >= kFaintestChange ? 1 : 0;
      changed += hue || std::abs(step) >= kFaintestChange ? 1 : 0;
      strong += hue || std::abs(step) > Spot::kStrongestTint ? 1 : 0;
      other_hue +=
          hue && IsColoured(spot.now().HueAt(x, y)) && IsColoured(spot.before().HueAt(x, y)) ? 1
                                                                                             : 0;
    }
  }
  const double all = 1.0 * rect.width * rect.height;
  if (changed < 0.7 * all) return std::nullopt;
  return Fill{rect, strong >= 0.6 * all, darker >= 0.3 * all, lighter >= 0.3 * all,
              other_hue >= 0.5 * all};
}

// A selected row and the focus ring of its list make one spot.
std::vector<Fill> FillsIn(const Spot& spot) {
  if (const std::optional<Fill> whole = AsFill(spot)) return {*whole};
  const PixelRect& rect = spot.rect();
  const int ring = static_cast<int>(kThickestStroke * spot.scale());
  std::vector<Fill> fills;
  for (int y = rect.y, top = y; y <= rect.bottom(); ++y) {
    if (y < rect.bottom() &&
        spot.At({rect.x, y, rect.width, 1}).ShareChanged(kFaintestChange - 1) >= 0.3)
      continue;
    const PixelRect band{rect.x + ring, top, rect.width - (2 * ring), y - top};
    top = y + 1;
    if (band.height < kThickestBar * spot.scale() || band.empty()) continue;
    const PixelRect face = spot.before().DifferenceIn(band, spot.now(), kFaintestChange);
    if (const auto fill = face.empty() ? std::nullopt : AsFill(spot.At(face)))
      fills.push_back(*fill);
  }
  return fills;
}

}  // namespace

SpotLook LookOf(const Spot& spot, bool refocused) {
  if (IsProgress(spot) || IsBlockCaret(spot) || IsUpright(spot) || IsScrollbar(spot) ||
      (refocused && IsSquareRing(spot))) {
    return {};
  }
  if (IsLevelLine(spot)) return StrikesThrough(spot) ? SpotLook{{spot.rect()}, {}} : SpotLook{};
  std::vector<PixelRect> marks = NewMarks(spot);
  // A window's frame is one spot too, and all else lies within its rectangle.
  if (spot.height() > Spot::kTallestHighlight) return {std::move(marks), FillsIn(spot)};
  return marks.empty() ? SpotLook{{}, FillsIn(spot)} : SpotLook{{spot.rect()}, {}};
}

}  // namespace backseat::capture

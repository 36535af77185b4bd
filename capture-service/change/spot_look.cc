#include "capture-service/change/spot_look.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace backseat::capture {
namespace {

using Shape = SpotLook::Shape;

// In levels of brightness: that of pale grey text.
constexpr int kWeakestEdge = 28;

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
    edges += std::abs(picture.At(x, y) - picture.At(x - 1, y)) >= kWeakestEdge ? 1 : 0;
  }
  return edges > line.width / 6;
}

// Straight or wavy. A line through the text says something.
bool IsUnderline(const Spot& spot) {
  if (spot.height() > kThickestStroke + 2 || spot.width() < kShortestUnderline) return false;
  const PixelRect& line = spot.rect();
  const int away = static_cast<int>(std::ceil(2 * spot.scale()));
  return !CrossesGlyphs(spot.now(), line, line.y - away) ||
         !CrossesGlyphs(spot.now(), line, line.bottom() + away - 1);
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

bool IsStroke(const Spot& spot) { return IsUpright(spot) || IsUnderline(spot); }

// Larger than any round glyph, which would else pass for a focus ring.
bool IsControlOutline(const Spot& spot) {
  const bool shaped =
      spot.width() >= 48 || (spot.width() >= 20 && spot.width() >= 0.85 * spot.height());
  return shaped && spot.height() >= 14 && spot.HasSides(0.3, 2);
}

bool HoldsWhatItHeld(const Spot& spot) {
  const double enough = (kThickestStroke + 4) * spot.scale();
  const PixelRect edges = spot.NewEdges(kWeakestEdge, IsControlOutline(spot), enough);
  if (edges.empty()) return true;
  // Each is counted at the pixel before it.
  const PixelRect stroke{edges.x + 1, edges.y + 1, edges.width - 1, edges.height - 1};
  return !stroke.empty() && IsStroke(spot.At(stroke));
}

bool IsColoured(GreyPicture::Hue hue) {
  return std::abs(hue.blue) + std::abs(hue.red) >= GreyPicture::kClearHue / 2;
}

SpotLook LookOfRecoloured(const Spot& spot) {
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
  if (changed < 0.7 * all) return {Shape::kDecoration};
  return {Shape::kFill, strong >= 0.6 * all, darker >= 0.3 * all, lighter >= 0.3 * all,
          other_hue >= 0.5 * all};
}

}  // namespace

SpotLook LookOf(const Spot& spot) {
  if (IsBlockCaret(spot) || IsStroke(spot) || IsScrollbar(spot) || IsProgress(spot))
    return {Shape::kDecoration};
  return HoldsWhatItHeld(spot) ? LookOfRecoloured(spot) : SpotLook{Shape::kContent};
}

}  // namespace backseat::capture

#include "capture-service/change/spot_look.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <optional>

#include "capture-service/change/caret.h"
#include "capture-service/change/new_marks.h"

namespace backseat::capture {
namespace {

// In desktop units.
constexpr double kThickestStroke = 3;
constexpr double kShortestUnderline = 18;
constexpr double kTallestField = 48;
constexpr double kLongestMinus = 64;
// Wider than the space between two words.
constexpr double kWidestSpace = 20;
constexpr double kWidestScrollbar = 16;
constexpr double kThickestBar = 12;

// A caret has one column that changes all the way down. A curve of a glyph has none.
bool IsUpright(const Spot& spot) {
  if (spot.width() > kWidestCaret || spot.height() < kShortestCaret) return false;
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

// A line through a text says something, and so does one with no text above it: a minus sign.
bool HasGlyphsAt(const Spot& line, int units_below) {
  const PixelRect& rect = line.rect();
  const int away = static_cast<int>(std::ceil(std::abs(units_below) * line.scale()));
  return CrossesGlyphs(line.now(), rect,
                       units_below < 0 ? rect.y - away : rect.bottom() + away - 1);
}

// As one that shows only while the pointer moves.
bool IsScrollbar(const Spot& spot) {
  return spot.width() <= kWidestScrollbar && spot.height() >= 40 &&
         spot.ShareChanged(kFaintestChange - 1) >= 0.6;
}

// It is just as tall as a long bar that goes on beside it. A slider's knob is taller.
bool FillsTrack(const Spot& spot) {
  const GreyPicture& picture = spot.now();
  const PixelRect& rect = spot.rect();
  const int reach = static_cast<int>(kLongestMinus * spot.scale());
  const auto is_track = [&](int left) {
    if (!picture.rect().Covers({left, rect.y - 1, reach, rect.height + 2})) return false;
    for (int x = left; x < left + reach; ++x) {
      for (const int y : {rect.y, rect.bottom()}) {
        if (std::abs(picture.At(x, y) - picture.At(x, y - 1)) < kFaintestChange) return false;
      }
    }
    return true;
  };
  return is_track(rect.x - reach) || is_track(rect.right());
}

// One character's cell, filled or outlined. A thin glyph, such as a 1, fills most of its rectangle
// too.
bool IsBlockCaret(const Spot& spot) {
  return spot.IsBlockCaret() && (spot.width() >= 5 || spot.ShareChanged(Spot::kStrongestTint) == 1);
}

bool IsSmallRing(const Spot& spot) {
  const PixelRect& rect = spot.rect();
  const auto is_hollow = [&](double rim) {
    const PixelRect inside = rect.Grown(-static_cast<int>(rim * spot.scale()));
    return spot.before().DifferenceIn(inside, spot.now(), Spot::kStrongestTint).empty();
  };
  const auto has_side = [&](const PixelRect& side) { return spot.At(side).ShareChanged(0) >= 0.9; };
  if (spot.height() < 14) return false;
  if (std::abs(spot.width() - spot.height()) <= 2) return spot.HasSides(0.3, 2) && is_hollow(4);
  // A bar has become the left side of a hollow block.
  return spot.width() <= 0.7 * spot.height() && is_hollow(2) &&
         has_side({rect.x, rect.y, rect.width, 1}) &&
         has_side({rect.x, rect.bottom() - 1, rect.width, 1}) &&
         has_side({rect.right() - 1, rect.y, 1, rect.height});
}

bool IsColoured(GreyPicture::Hue hue) {
  return std::abs(hue.blue) + std::abs(hue.red) >= GreyPicture::kClearHue / 2;
}

Fill AsFill(const Spot& spot) {
  constexpr int kMiddleGrey = 128;
  const PixelRect& rect = spot.rect();
  int darker = 0;
  int lighter = 0;
  int changed = 0;
  int strong = 0;
  int other_hue = 0;
  int light = 0;
  for (int y = rect.y; y < rect.bottom(); ++y) {
    for (int x = rect.x; x < rect.right(); ++x) {
      const int step = spot.now().At(x, y) - spot.before().At(x, y);
      const bool hue = spot.now().HueDiffers(x, y, spot.before());
      light += spot.now().At(x, y) >= kMiddleGrey ? 1 : -1;
      darker += step <= -kFaintestChange ? 1 : 0;
      lighter += step >= kFaintestChange ? 1 : 0;
      changed += hue || std::abs(step) >= kFaintestChange ? 1 : 0;
      strong += hue || std::abs(step) > Spot::kStrongestTint ? 1 : 0;
      other_hue +=
          hue && IsColoured(spot.now().HueAt(x, y)) && IsColoured(spot.before().HueAt(x, y)) ? 1
                                                                                             : 0;
    }
  }
  const bool thin =
      changed < 0.7 * rect.width * rect.height || spot.height() <= kThickestStroke + 2;
  const double all = thin ? std::max(changed, 1) : 1.0 * rect.width * rect.height;
  return {rect,
          strong >= 0.6 * all,
          darker >= 0.3 * all,
          lighter >= 0.3 * all,
          other_hue >= 0.5 * all,
          thin,
          thin && spot.height() >= kShortestCaret && spot.height() <= kTallestField &&
              spot.HasSides(0.8, 2),
          light > 0 ? darker > lighter : lighter > darker};
}

// A selected row and the focus ring of its list make one spot.
std::vector<Fill> FillsIn(const Spot& spot) {
  const Fill whole = AsFill(spot);
  if (!whole.thin) return {whole};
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
    // A text beside it may have changed too.
    PixelRect face;
    for (int x = band.x; x < band.right(); ++x) {
      const PixelRect column{x, band.y, 1, band.height};
      if (spot.At(column).ShareChanged(kFaintestChange - 1) >= 0.8) face = face.Union(column);
    }
    if (const Fill fill = AsFill(spot.At(face)); !face.empty() && !fill.thin) fills.push_back(fill);
  }
  if (fills.empty()) fills.push_back(whole);
  return fills;
}

SpotLook LookOfLevelLine(const Spot& line) {
  const Fill fill = AsFill(line);
  const bool under_text = HasGlyphsAt(line, -2) || HasGlyphsAt(line, -5);
  if (under_text ? HasGlyphsAt(line, 2) : line.width() < kLongestMinus) return {{line.rect()}, {}};
  // One that has moved from word to word marks a choice.
  return under_text && !(fill.darker && fill.lighter) ? SpotLook{} : SpotLook{{}, {fill}};
}

}  // namespace

bool IsProgress(const Spot& whole) {
  // A hue is kept for two rows at once, which makes a thin coloured bar seem thicker.
  const Spot spot = whole.At(whole.before().DifferenceIn(whole.rect(), whole.now()));
  if (spot.height() < 3 || spot.height() > kThickestBar ||
      spot.ShareChanged(Spot::kStrongestTint) < 0.75)
    return false;
  if (spot.width() >= kLongestMinus && spot.height() <= kThickestBar / 2) return true;
  if (FillsTrack(spot)) return true;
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
  return (goes_on(spot.before(), -1) && goes_on(spot.now(), 1)) ||
         (goes_on(spot.before(), 1) && goes_on(spot.now(), -1));
}

SpotLook LookOf(const Spot& spot, bool refocused) {
  if (IsProgress(spot) || IsBlockCaret(spot) || IsUpright(spot) || IsScrollbar(spot) ||
      (refocused && IsSmallRing(spot))) {
    return {};
  }
  if (IsLevelLine(spot)) return LookOfLevelLine(spot);
  std::vector<PixelRect> marks = NewMarks(spot);
  SpotLook look{std::move(marks), FillsIn(spot)};
  if (look.content.empty()) return look;
  std::erase_if(look.fills, [](const Fill& fill) { return fill.thin; });
  // A window's frame is one spot too, and all else lies within its rectangle.
  if (spot.height() <= Spot::kTallestHighlight) look.content = {spot.rect()};
  return look;
}

bool IsOutlineAlone(const Spot& spot) {
  if (spot.width() < 24 || spot.height() < 14) return false;
  const PixelRect inside = spot.rect().Grown(-static_cast<int>(4 * spot.scale()));
  return spot.before().DifferenceIn(inside, spot.now(), kFaintestChange).empty() ||
         (std::min(spot.width(), spot.height()) >= 64 &&
          spot.ShareChanged(kFaintestChange) <= 0.02);
}

bool IsNudged(const Spot& spot) {
  const int furthest = static_cast<int>(kThickestStroke * spot.scale());
  const PixelRect inside = spot.rect().Grown(-furthest);
  const auto has_moved_by = [&](int down) {
    for (int y = inside.y; y < inside.bottom(); ++y) {
      for (int x = inside.x; x < inside.right(); ++x) {
        if (std::abs(spot.now().At(x, y + down) - spot.before().At(x, y)) >
            3 * Spot::kStrongestTint)
          return false;
      }
    }
    return true;
  };
  // What matches where it stands too is plain, or has only changed its colour.
  if (inside.empty() || has_moved_by(0)) return false;
  for (int by = 1; by <= furthest; ++by) {
    if (has_moved_by(-by) || has_moved_by(by)) return true;
  }
  return false;
}

PixelRect LineAround(const Spot& spot) {
  const GreyPicture& picture = spot.now();
  const PixelRect& rect = spot.rect();
  const auto has_ink = [&](int x) {
    for (int y = rect.y; y < rect.bottom(); ++y) {
      if (std::abs(picture.At(x, y) - picture.At(x - 1, y)) >= Spot::kPalestText) return true;
    }
    return false;
  };
  const auto end = [&](int last, int step) {
    for (int x = last;
         x > 0 && x < picture.rect().width && std::abs(x - last) <= kWidestSpace * spot.scale();
         x += step) {
      if (has_ink(x)) last = x;
    }
    return last;
  };
  const int left = end(rect.x, -1);
  return {left, rect.y, end(rect.right(), 1) - left, rect.height};
}

}  // namespace backseat::capture

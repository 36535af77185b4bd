#include "capture-service/image/marks.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

namespace backseat::capture {
namespace {

// Dark enough for white text. Neighbours differ, which ties a label to its outline.
constexpr std::array<uint32_t, 6> kColors{0xffd00000, 0xff0050d0, 0xff007830,
                                          0xffa000b0, 0xffb05000, 0xff006878};
constexpr uint32_t kTextColor = 0xffffffff;

constexpr int kGlyphWidth = 6;
constexpr int kGlyphHeight = 9;
constexpr int kPadding = 2;
constexpr int kAdvance = kGlyphWidth + 2;
constexpr std::string_view kAlphabet = "0123456789e";
// A row of each glyph to a line, in the order of the alphabet.
constexpr std::array<std::string_view, kGlyphHeight> kGlyphs{
    " ####    ##    ####   ####      ## ######   ###  ######  ####   ####         ",
    "##  ##  ###   ##  ## ##  ##    ### ##      ##        ## ##  ## ##  ##        ",
    "##  ## ####       ##     ##   #### ##     ##         ## ##  ## ##  ##  ####  ",
    "##  ##   ##       ##     ##  ## ## #####  #####     ##  ##  ## ##  ## ##  ## ",
    "##  ##   ##      ##    ###  ##  ##     ## ##  ##    ##   ####   ##### ##  ## ",
    "##  ##   ##     ##       ## ######     ## ##  ##   ##   ##  ##     ## ###### ",
    "##  ##   ##    ##        ##     ##     ## ##  ##   ##   ##  ##     ## ##     ",
    "##  ##   ##   ##     ##  ##     ## ##  ## ##  ##  ##    ##  ##    ##  ##  ## ",
    " ####  ###### ######  ####      ##  ####   ####   ##     ####   ###    ####  ",
};

void DrawOutline(const Pixels& picture, const PixelRect& box, uint32_t color, int pen) {
  picture.Fill({box.x, box.y, box.width, pen}, color);
  picture.Fill({box.x, box.bottom() - pen, box.width, pen}, color);
  picture.Fill({box.x, box.y, pen, box.height}, color);
  picture.Fill({box.right() - pen, box.y, pen, box.height}, color);
}

void DrawGlyph(const Pixels& picture, char character, int left, int top, int pen) {
  const size_t index = kAlphabet.find(character);
  if (index == std::string_view::npos) return;
  for (int y = 0; y < kGlyphHeight; ++y) {
    const std::string_view row = kGlyphs.at(y).substr(index * (kGlyphWidth + 1), kGlyphWidth);
    for (int x = 0; x < kGlyphWidth; ++x) {
      if (row[x] == '#') picture.Fill({left + (x * pen), top + (y * pen), pen, pen}, kTextColor);
    }
  }
}

PixelRect PlaceLabel(const PixelRect& picture, const Mark& mark,
                     const std::vector<PixelRect>& taken, int pen) {
  const int width = ((static_cast<int>(mark.label.size()) * kAdvance) + kPadding) * pen;
  const int height = (kGlyphHeight + (2 * kPadding)) * pen;
  const PixelRect box = mark.bounds.Intersection(picture);
  const auto at = [&](int x, int y) {
    return PixelRect{std::max(0, std::min(x, picture.width - width)),
                     std::max(0, std::min(y, picture.height - height)), width, height};
  };
  // Astride the edge, a label hides little of this control's text or of its neighbour's.
  const int overhang = height / pen / 2 * pen;
  // But of a bare checkbox it would hide the tick.
  const int inside = box.height <= height + pen && box.width < width ? pen : height - overhang;
  int first = box.y + inside - height;
  int second = box.bottom() - inside;
  // At the picture's edge it would be pushed over a menu bar's titles.
  if (first < 0 && box.height < 3 * height) std::swap(first, second);
  // Texts and ticks begin at the left.
  const int right = std::max(box.x, box.right() - width);
  const std::array corners{at(right, first), at(box.x, first), at(right, second),
                           at(box.x, second)};
  for (const PixelRect& corner : corners) {
    const auto apart = [&](const PixelRect& other) { return other.Intersection(corner).empty(); };
    if (std::ranges::all_of(taken, apart)) return corner;
  }
  return corners.front();
}

}  // namespace

void DrawMarks(const Pixels& picture, std::span<const Mark> marks, int pen) {
  std::vector<const Mark*> visible;
  for (const Mark& mark : marks) {
    if (mark.bounds.Intersection(picture.rect()).empty()) continue;
    DrawOutline(picture, mark.bounds, kColors.at(visible.size() % kColors.size()), pen);
    visible.push_back(&mark);
  }
  // Labels come second, so that no outline crosses one.
  std::vector<PixelRect> labels;
  for (const Mark* mark : visible) {
    const PixelRect label = PlaceLabel(picture.rect(), *mark, labels, pen);
    picture.Fill(label, kColors.at(labels.size() % kColors.size()));
    int left = label.x + (kPadding * pen);
    for (const char character : mark->label) {
      DrawGlyph(picture, character, left, label.y + (kPadding * pen), pen);
      left += kAdvance * pen;
    }
    labels.push_back(label);
  }
}

}  // namespace backseat::capture

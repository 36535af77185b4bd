#pragma once

#include "capture-service/change/grey_picture.h"

namespace backseat::capture {

// Measures one rectangle in which two pictures of one size differ.
class Spot {
 public:
  // In levels of brightness, of 255. A hover mostly stays below the first, and text above the
  // second.
  static constexpr int kStrongestTint = 24;
  static constexpr int kPalestText = 28;
  // In desktop units.
  static constexpr double kLargestCheckbox = 20;
  static constexpr double kTallestHighlight = 160;

  // Both outlive this. `scale` is in pixels for each desktop unit.
  Spot(const GreyPicture& before, const GreyPicture& now, const PixelRect& rect, double scale)
      : before_(before), now_(now), rect_(rect), scale_(scale) {}

  // Another rectangle of the same pictures.
  Spot At(const PixelRect& rect) const { return {before_, now_, rect, scale_}; }

  const GreyPicture& before() const { return before_; }
  const GreyPicture& now() const { return now_; }
  const PixelRect& rect() const { return rect_; }
  double scale() const { return scale_; }
  // In desktop units.
  double width() const { return rect_.width / scale_; }
  double height() const { return rect_.height / scale_; }

  // Of its pixels, by more than so many levels.
  double ShareChanged(int by_more_than) const;
  // Whether so much of each side has changed, at the rectangle's edge or up to `depth` inside it.
  bool HasSides(double share, int depth) const;
  // One character's cell, filled or outlined.
  bool IsBlockCaret() const;
  // Between two neighbours one picture has an edge of at least `weakest` levels, and the other
  // none.
  bool IsNewEdge(int x, int y, int next_x, int next_y, int weakest) const;

 private:
  const GreyPicture& before_;
  const GreyPicture& now_;
  PixelRect rect_;
  double scale_;
};

}  // namespace backseat::capture

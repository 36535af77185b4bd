#pragma once

#include "capture-service/change/grey_picture.h"

namespace backseat::capture {

// Measures one rectangle in which two pictures of one size differ.
class Spot {
 public:
  // In levels of brightness, of 255. A hover mostly stays below this.
  static constexpr int kStrongestTint = 24;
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
  // The smallest rectangle around the places where one picture has an edge of at least `weakest`
  // levels and the other has none, each counted at the pixel before it. `in_box` leaves out where a
  // control has its border and its focus ring. It stops once that is `enough` pixels both ways.
  PixelRect NewEdges(int weakest, bool in_box, double enough) const;

 private:
  bool IsOnRim(int x, int y) const;
  bool IsNewEdge(int x, int y, int next_x, int next_y, int weakest) const;

  const GreyPicture& before_;
  const GreyPicture& now_;
  PixelRect rect_;
  double scale_;
};

}  // namespace backseat::capture

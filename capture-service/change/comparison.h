#pragma once

#include "capture-service/change/motion_history.h"
#include "capture-service/change/reference.h"

namespace backseat::capture {

// Tells whether a target is still changing. Two differences are excused: a caret,
// and an area that was stirring in the observed picture and is animating now.
class Comparison {
 public:
  // Both outlive this.
  Comparison(const Reference& observed, MotionHistory& history)
      : observed_(observed), history_(history) {}

  // Anywhere: in the pixels, the bounds, the popups or the app's set of windows.
  bool Changed(const Reference& before, const Reference& now) const;

  // Tells the history that what differs in `now` has been accounted for.
  void Discount(const Reference& now) const;

 private:
  bool PixelsChanged(const Reference::Layer& before, const Reference::Layer& now) const;

  const Reference& observed_;
  MotionHistory& history_;
};

}  // namespace backseat::capture

#pragma once

#include <vector>

#include "capture-service/change/spot.h"

namespace backseat::capture {

// Fainter differences are dither, or the shade of a window that has lost the focus.
inline constexpr int kFaintestChange = 7;

// A face that has another colour, and holds what it held.
struct Fill {
  PixelRect rect;
  // It is more than a tint.
  bool strong = false;
  // Much of it has become so. Both: a highlight has moved within it.
  bool darker = false;
  bool lighter = false;
  // From one colour to another, neither of them a grey.
  bool other_hue = false;
};

// What the guard makes of a spot by its pixels alone. Where JudgeSpot takes a doubtful spot for
// nothing, so as to claim no effect, this takes it for content, so as to let no change pass. With
// neither content nor fills it is a caret, a line, an outline, or the same shapes in other colours.
struct SpotLook {
  std::vector<PixelRect> content;
  std::vector<Fill> fills;
};

// With `refocused`, a ring around a checkbox is no letter O.
SpotLook LookOf(const Spot& spot, bool refocused);

}  // namespace backseat::capture

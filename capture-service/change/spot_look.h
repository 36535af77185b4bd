#pragma once

#include <vector>

#include "capture-service/change/spot.h"

namespace backseat::capture {

// Fainter differences are dither, or the shade of a window that has lost the focus.
inline constexpr int kFaintestChange = 7;

// A face, an outline or a text that has another colour, and holds what it held.
struct Fill {
  PixelRect rect;
  // It is more than a tint.
  bool strong = false;
  // Much of it has become so. Both: a highlight has moved within it.
  bool darker = false;
  bool lighter = false;
  // From one colour to another, neither of them a grey.
  bool other_hue = false;
  // It is an outline or a text.
  bool thin = false;
  // It is the outline of a field or a button.
  bool ring = false;
  // It stands out more from what it encloses than it did.
  bool bolder = false;
};

// What the guard makes of a spot by its pixels alone. Where JudgeSpot takes a doubtful spot for
// nothing, so as to claim no effect, this takes it for content, so as to let no change pass. With
// neither content nor fills it is a caret, an underline, a scrollbar or a progress bar.
struct SpotLook {
  std::vector<PixelRect> content;
  std::vector<Fill> fills;
};

// With `refocused`, a small ring is that of a checkbox or a caret, and no letter O.
SpotLook LookOf(const Spot& spot, bool refocused);

// The end of a progress bar has moved along its track, or its block has gone elsewhere.
bool IsProgress(const Spot& whole);

// Only a hairline around something has changed, as of a selection's marching dashes.
bool IsOutlineAlone(const Spot& spot);

// All that it holds has moved up or down a little, as a button that lifts under the pointer.
bool IsNudged(const Spot& spot);

// The spot with the words before and after it.
PixelRect LineAround(const Spot& spot);

}  // namespace backseat::capture

#pragma once

#include <cstdint>

#include "capture-service/change/spot.h"

namespace backseat::capture {

// Fainter differences are dither, or the shade of a window that has lost the focus.
inline constexpr int kFaintestChange = 7;

// What the guard makes of a spot by its pixels alone. Where JudgeSpot takes a doubtful spot for
// nothing, so as to claim no effect, this takes it for content, so as to let no change pass.
struct SpotLook {
  enum class Shape : uint8_t {
    // A caret, an underline, an outline, or the same shapes in other colours.
    kDecoration,
    // A whole face has another colour, and holds what it held.
    kFill,
    kContent,
  };

  Shape shape = Shape::kContent;
  // The rest are of a fill. It is more than a tint.
  bool strong = false;
  // Much of it has become so. Both: a highlight has moved within it.
  bool darker = false;
  bool lighter = false;
  // From one colour to another, neither of them a grey.
  bool other_hue = false;
};

SpotLook LookOf(const Spot& spot);

}  // namespace backseat::capture

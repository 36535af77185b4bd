#pragma once

#include <span>
#include <vector>

#include "capture-service/image/pixels.h"

namespace backseat::capture {

// In desktop units. A letter of ordinary text is no taller than kTallestStroke, and few carets are
// so low.
inline constexpr double kWidestCaret = 3;
inline constexpr double kShortestCaret = 11;
inline constexpr double kTallestStroke = 12;

// One thin, unbroken bar that is as tall as a line of text. A changed character is wider, shorter
// or in pieces. `scale` is in pixels for each desktop unit.
bool IsCaret(std::span<const PixelRect> changes, double scale);

// Takes out each change that is a caret together with those that touch it. Returns the carets.
std::vector<PixelRect> TakeCarets(std::vector<PixelRect>& changes, double scale = 1);

}  // namespace backseat::capture

#pragma once

#include <span>
#include <vector>

#include "capture-service/image/pixels.h"

namespace backseat::capture {

// One thin, unbroken bar that is as tall as a line of text. A changed character is wider, shorter
// or in pieces. `scale` is in pixels for each desktop unit.
bool IsCaret(std::span<const PixelRect> changes, double scale);

// Leaves out each change that is a caret together with those that touch it.
std::vector<PixelRect> WithoutCarets(std::span<const PixelRect> changes, double scale = 1);

}  // namespace backseat::capture

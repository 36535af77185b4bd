#pragma once

#include <vector>

#include "capture-service/change/spot.h"

namespace backseat::capture {

// The places in a spot where an edge has come or gone that belongs neither to a control's outline
// nor to one caret: those of text, a tick or a picture. Each is a small square.
std::vector<PixelRect> NewMarks(const Spot& spot);

}  // namespace backseat::capture

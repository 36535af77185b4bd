#pragma once

#include "capture-service/change/spot.h"

// Tells text from what looks much like it.
namespace backseat::capture {

// It is a narrow bar and an l or an I: it is low, has soft sides, or stands on the baseline of its
// neighbours. A caret is crisp, and reaches below that.
bool IsStrokeOfText(const Spot& spot);

// A narrow spot holds a caret and something shorter: a thin letter that was just typed or erased.
bool HasLetterBesideCaret(const Spot& spot);

// Both pictures show digits or capitals there, on one baseline. No spinner has that shape.
bool ShowsFigures(const Spot& spot);

// Nothing is left of what was there, nor anything right beside it.
bool IsBlankNow(const Spot& spot);

}  // namespace backseat::capture

#pragma once

#include "capture-service/change/layer_facts.h"

// Content that comes and goes by the way, and leaves what a window says as it was.
namespace backseat::capture {

// A part of a row or a card shows something else while it is hovered, and all of that was drawn
// together with the hover's tint. Had the content changed too, it would have been drawn twice.
bool IsRevealedByHover(const Spot& spot, const SpotLook& look, const LayerFacts& facts);

// It came just before the observation, and has gone gradually, as a note such as "Saved" does.
bool HasFaded(const Spot& spot, const LayerFacts& facts);

}  // namespace backseat::capture

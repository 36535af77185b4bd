#pragma once

#include <span>

#include "backseat/ipc/v1/capture.pb.h"
#include "capture-service/change/layer_facts.h"

namespace backseat::capture {

// What it means that something has another colour. `all` are the fills of its layer.
ipc::v1::ChangeKind KindOfFill(const Fill& fill, std::span<const Fill> all,
                               const LayerFacts& facts);

// Content that comes and goes by the way, and leaves what a window says as it was.

// A part of a row or a card shows something else while it is hovered, and all of that was drawn
// together with the hover's tint. Had the content changed too, it would have been drawn twice.
bool IsRevealedByHover(const Spot& spot, const SpotLook& look, const LayerFacts& facts);

// It came just before the observation, and has gone gradually, as a note such as "Saved" does.
bool HasFaded(const Spot& spot, const LayerFacts& facts);

}  // namespace backseat::capture

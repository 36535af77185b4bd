#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "capture-service/change/grey_picture.h"

// A spot is a connected area in which two pictures of one size differ. Hovering and focus recolour
// a control or draw a line around it, but put nothing new inside it, so a spot's edges tell much.
namespace backseat::capture {

// The least telling first.
enum class SpotKind : uint8_t {
  // A caret, a line, an outline, a faint tint, or the same shapes in other colours.
  kDecoration,
  // A control's whole face has a clearly different colour: it is hovered, or switched.
  kFill,
  // Text, a tick or a picture has come or gone.
  kContent,
};

// Looks only within `changes`. Gives the smallest rectangle around each spot. `faintest` is as in
// GreyPicture::DifferenceIn.
std::vector<PixelRect> FindSpots(const GreyPicture& before, const GreyPicture& now,
                                 std::span<const PixelRect> changes, int faintest = 1);

// `scale` is in pixels for each desktop unit.
SpotKind JudgeSpot(const GreyPicture& before, const GreyPicture& now, const PixelRect& spot,
                   double scale);

}  // namespace backseat::capture

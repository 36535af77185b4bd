#pragma once

#include <cstdint>

#include "capture-service/image/pixels.h"

// Tells the pixels that an app has drawn from those that its window inherited from the screen.
// The inherited ones are marked, by a change too small to see, and whatever is drawn replaces the
// mark. So a pixel that still equals the marked picture was not drawn, or is equal by chance.
namespace backseat::capture {

// The marks repeat after this many pixels each way.
inline constexpr int kMarkPeriod = 7;

// A mark replaces these bits of a pixel, so to mark it again changes nothing.
inline constexpr uint32_t kMarkBits = 0x030303;

// Neighbours never share one, so no flat color can match an area. No grey or pure color has one.
uint32_t MarkAt(int x, int y);

// Whether more of `pixels` equals `marked` than chance explains. Both have one size, and alpha does
// not count.
bool HasUndrawn(const Pixels& pixels, const Pixels& marked);

// Spares a pixel that has the color of a drawn neighbour.
void FillUndrawn(const Pixels& pixels, const Pixels& marked, uint32_t color);

}  // namespace backseat::capture

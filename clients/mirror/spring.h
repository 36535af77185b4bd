#pragma once

#include <cstdint>

namespace backseat::mirror {

// Pulls a mass of 1.
struct Spring {
  double stiffness = 0;
  double damping = 0;

  bool operator==(const Spring&) const = default;
};

enum class Gait : uint8_t { kSettling, kDragging };

// For the tile that is `index` places from the lead, on either side of it.
Spring SpringFor(int index, Gait gait);

// Along one axis, in points and points a second.
struct Motion {
  double position = 0;
  double velocity = 0;

  bool operator==(const Motion&) const = default;
};

// By the closed form, so a step of any length is exact. Within half a point of the target, and
// slow, it comes to rest there.
Motion Advance(Motion motion, double target, Spring spring, double seconds);

// Even an overdamped spring lets a fast mass pass its target. This takes away that much speed.
Motion WithoutOvershoot(Motion motion, double target, Spring spring);

}  // namespace backseat::mirror

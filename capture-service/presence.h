#pragma once

#include <cstdint>

#include "common/geometry.h"

namespace backseat::capture {

// Where the person is. Apps draw differently for it, and that is no change of their content.
struct Presence {
  DesktopPoint pointer{-1, -1};
  // Differs whenever another window has the keyboard.
  uint64_t focus = 0;
};

}  // namespace backseat::capture

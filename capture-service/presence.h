#pragma once

#include <array>
#include <cstdint>

#include "common/model/geometry.h"

namespace backseat::capture {

// Where the person is. Apps draw differently for it, and that is no change of their content.
struct Presence {
  static constexpr uint64_t kPressesKept = 8;

  DesktopPoint pointer{-1, -1};
  // Differs whenever another window has the keyboard.
  uint64_t focus = 0;
  // How often they have pressed a button of the mouse, and where. The oldest place gives way.
  uint64_t presses = 0;
  std::array<DesktopPoint, kPressesKept> pressed_at = {};

  void NotePress(DesktopPoint point) { pressed_at[presses++ % kPressesKept] = point; }
  bool HasPressedIn(const DesktopRect& area, const Presence& since) const {
    for (uint64_t i = presses; i > since.presses && presses - i < kPressesKept; --i) {
      if (area.Contains(pressed_at[(i - 1) % kPressesKept])) return true;
    }
    return false;
  }
};

}  // namespace backseat::capture

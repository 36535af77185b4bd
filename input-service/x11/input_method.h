#pragma once

#include <cstdint>

#include "common/x11/connection.h"

namespace backseat::x11 {

// What the person's input method does to the keys that an app gets.
enum class InputMethod : uint8_t {
  // There is none, or it is set to a plain layout.
  kPasses,
  // It converts the layout's keys, but not a spare key that is bound to a Unicode keysym.
  kPassesSpares,
  // It may convert any key.
  kConverts,
};

// Asks IBus or Fcitx 5. Any other that has registered with the display counts as converting.
InputMethod ActiveInputMethod(const Connection& x);

}  // namespace backseat::x11

#pragma once

#include <cstdint>

#include "backseat/v1/action.pb.h"
#include "common/base/clock.h"
#include "common/model/geometry.h"
#include "common/model/key_chord.h"

namespace backseat {

class ModifierSet {
 public:
  void Add(Modifier modifier) { bits_ |= Bit(modifier); }
  void Add(ModifierSet others) { bits_ |= others.bits_; }
  bool Has(Modifier modifier) const { return (bits_ & Bit(modifier)) != 0; }
  bool operator==(const ModifierSet&) const = default;

 private:
  static unsigned Bit(Modifier modifier) { return 1U << static_cast<unsigned>(modifier); }

  unsigned bits_ = 0;
};

// The smallest piece of input; a batch can end between any two.
struct Event {
  enum class Kind : uint8_t {
    kMove,
    kButtonDown,
    kButtonUp,
    // One notch.
    kWheel,
    kKeyDown,
    kKeyUp,
    // One character of a text: down and up, whatever modifiers are held.
    kKeyTap,
    // These two pace the others, and never reach a sink. The second waits for the app.
    kPause,
    kCatchUp,
  };

  Kind kind = Kind::kMove;
  // It adds one to the step's sent_count.
  bool counts = false;
  ModifierSet modifiers = {};

  DesktopPoint point = {};
  v1::Button button = v1::BUTTON_LEFT;
  // 2 for the second click of a double click, and so on.
  int click_number = 1;
  // One is 0, the other 1 or -1. Positive is right or down.
  int wheel_dx = 0;
  int wheel_dy = 0;
  Key key = {};
  Duration pause = {};

  bool IsPointer() const { return kind <= Kind::kWheel; }
  bool IsKey() const { return kind >= Kind::kKeyDown && kind <= Kind::kKeyTap; }
  bool IsPacing() const { return kind >= Kind::kPause; }
  bool IsRelease() const { return kind == Kind::kButtonUp || kind == Kind::kKeyUp; }
};

}  // namespace backseat

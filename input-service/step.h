#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <thread>

#include "backseat/v1/action.pb.h"
#include "backseat/v1/result.pb.h"
#include "common/base/clock.h"
#include "common/model/geometry.h"
#include "common/model/key_chord.h"

namespace backseat {

// Why a batch cannot go on.
struct Halt {
  v1::Reason reason = v1::REASON_UNSPECIFIED;
  // The cause and the cure. Never quotes typed text.
  std::string message;
};

// Whether a step put anything in the app's way.
enum class Sent { kNothing, kSomething, kPerhaps };

// What became of one action.
struct StepOutcome {
  Sent sent = Sent::kNothing;
  v1::StepResult result;
  // Set unless the step was carried out in full.
  std::optional<Halt> halt;
  // The app was still to read its events at the end.
  bool unread = false;
};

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

// Says why a batch must end now: the fence, the deadline or a cancel.
using HaltCheck = std::function<std::optional<Halt>()>;

// No wait goes longer than this without asking its HaltCheck.
inline constexpr Duration kHaltCheckInterval = std::chrono::milliseconds(10);

inline std::optional<Halt> NeverHalt() { return std::nullopt; }

inline std::optional<Halt> SleepUnlessHalted(Duration duration, const HaltCheck& must_halt) {
  const Instant end = SystemClock().Now() + duration;
  for (Duration left = duration; left > Duration::zero(); left = end - SystemClock().Now()) {
    if (std::optional<Halt> halt = must_halt()) return halt;
    std::this_thread::sleep_for(std::min(left, kHaltCheckInterval));
  }
  return std::nullopt;
}

}  // namespace backseat

// Returns the Halt of `expression` from the enclosing function, if there is one.
#define RETURN_IF_HALTED(expression)                                          \
  do {                                                                        \
    if (std::optional<::backseat::Halt> halted = (expression)) return halted; \
  } while (false)

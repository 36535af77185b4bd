#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <thread>

#include "common/base/clock.h"
#include "input-service/step_outcome.h"

namespace backseat {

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

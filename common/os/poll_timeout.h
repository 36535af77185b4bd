#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <limits>
#include <optional>

#include "common/base/clock.h"

namespace backseat {

// The last argument of a poll() that ends at `deadline`, or never. It rounds up, so that a loop
// does not spin through the last millisecond.
inline int PollTimeout(std::optional<Instant> deadline) {
  if (!deadline) return -1;
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(*deadline - SystemClock().Now());
  return static_cast<int>(std::clamp<int64_t>(left.count(), 0, std::numeric_limits<int>::max()));
}

}  // namespace backseat

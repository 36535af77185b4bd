#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <limits>
#include <optional>

#include "google/protobuf/duration.pb.h"
#include "google/protobuf/timestamp.pb.h"

namespace backseat {

using Duration = std::chrono::nanoseconds;
// Monotonic, and the same in every process of one machine. Deadlines use it.
using Instant = std::chrono::steady_clock::time_point;
// The calendar's time, for people and receipts. It can be set back.
using WallTime = std::chrono::system_clock::time_point;

class Clock {
 public:
  virtual ~Clock() = default;
  virtual Instant Now() const = 0;
  virtual WallTime WallNow() const = 0;
};

const Clock& SystemClock();

// Saturates at about 30 years either way, so that sums cannot overflow.
Duration FromProto(const google::protobuf::Duration& duration);
google::protobuf::Duration ToProto(Duration duration);
google::protobuf::Timestamp ToProto(WallTime time);

// The last argument of a poll() that ends at `deadline`, or never. It rounds up, so that a loop
// does not spin through the last millisecond.
inline int PollTimeout(std::optional<Instant> deadline) {
  if (!deadline) return -1;
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(*deadline - SystemClock().Now());
  return static_cast<int>(std::clamp<int64_t>(left.count(), 0, std::numeric_limits<int>::max()));
}

}  // namespace backseat

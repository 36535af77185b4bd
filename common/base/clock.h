#pragma once

#include <chrono>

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

}  // namespace backseat

#pragma once

#include <atomic>

#include "common/base/clock.h"

namespace backseat {

// For tests: moves only when told to.
class FakeClock final : public Clock {
 public:
  Instant Now() const override { return Instant(elapsed_.load()); }
  WallTime WallNow() const override {
    return WallTime(std::chrono::duration_cast<WallTime::duration>(elapsed_.load()));
  }
  void Advance(Duration by) { elapsed_ = elapsed_.load() + by; }

 private:
  // Beyond any uptime, so that a real wait for one of its instants hangs on every machine alike.
  std::atomic<Duration> elapsed_{std::chrono::years(10)};
};

}  // namespace backseat

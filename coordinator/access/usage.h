#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "absl/status/statusor.h"
#include "common/base/clock.h"
#include "common/model/rights.h"

namespace backseat {

// Holds each caller to its rates and its number of calls at once. Thread-safe.
class Usage {
 public:
  // A call runs for as long as a copy of this exists.
  using Slot = std::shared_ptr<void>;

  explicit Usage(const Clock& clock) : clock_(clock) {}

  // Counts a call with this many actions. One that is refused counts for nothing.
  absl::StatusOr<Slot> Take(const std::string& caller, const CallerLimits& limits, int actions);

 private:
  // A rate allows a minute's worth at once. Each time is when all of that is back.
  struct Account {
    Instant calls_repaid;
    Instant actions_repaid;
    uint32_t running = 0;
  };

  const Clock& clock_;
  std::mutex mutex_;
  std::map<std::string, Account> accounts_;
};

}  // namespace backseat

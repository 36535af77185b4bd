#pragma once

#include <algorithm>
#include <deque>
#include <mutex>
#include <string>

#include "backseat/v1/observation.pb.h"

namespace backseat::mcp {

// The ids of the latest observations that were of windows, and not of displays. Thread-safe.
class WindowLeases {
 public:
  void Note(const v1::Observation& observation) {
    if (!observation.has_window()) return;
    const std::scoped_lock lock(mutex_);
    ids_.push_back(observation.id());
    if (ids_.size() > kKept) ids_.pop_front();
  }

  bool Has(const std::string& id) const {
    const std::scoped_lock lock(mutex_);
    return std::ranges::count(ids_, id) > 0;
  }

 private:
  // More than a caller can have open.
  static constexpr size_t kKept = 256;

  mutable std::mutex mutex_;
  std::deque<std::string> ids_;
};

}  // namespace backseat::mcp

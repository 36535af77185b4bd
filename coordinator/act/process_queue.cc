#include "coordinator/act/process_queue.h"

#include <algorithm>

namespace backseat {

ProcessQueue::Turn::Turn(ProcessQueue& queue, Scope scope, const Cancellation& cancellation)
    : queue_(queue) {
  std::unique_lock lock(queue_.mutex_);
  place_ = queue_.entries_.insert(queue_.entries_.end(), scope);
  taken_ = cancellation.Wait(queue_.left_, lock, [this] { return IsNext(); });
}

ProcessQueue::Turn::~Turn() {
  const std::scoped_lock lock(queue_.mutex_);
  queue_.entries_.erase(place_);
  queue_.left_.notify_all();
}

bool ProcessQueue::Turn::IsNext() const {
  const Scope mine = *place_;
  return std::none_of(queue_.entries_.begin(), place_, [&](const Scope& earlier) {
    return !earlier || !mine || (earlier == mine && mine != kNoProcess);
  });
}

}  // namespace backseat

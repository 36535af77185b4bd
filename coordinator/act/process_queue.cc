#include "coordinator/act/process_queue.h"

#include <algorithm>

#include "coordinator/act/cancellable_wait.h"

namespace backseat {

ProcessQueue::Turn::Turn(ProcessQueue& queue, Scope scope, const Cancelled& cancelled)
    : queue_(queue) {
  std::unique_lock lock(queue_.mutex_);
  place_ = queue_.entries_.insert(queue_.entries_.end(), scope);
  taken_ = WaitUnlessCancelled(queue_.left_, lock, cancelled, [this] { return IsNext(); });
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

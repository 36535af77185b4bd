#include "coordinator/act/turns.h"

#include <algorithm>

#include "coordinator/act/cancellable_wait.h"

namespace backseat {

Turns::Turn::Turn(Turns& turns, Scope scope, const Cancelled& cancelled) : turns_(turns) {
  std::unique_lock lock(turns_.mutex_);
  place_ = turns_.queue_.insert(turns_.queue_.end(), scope);
  taken_ = WaitUnlessCancelled(turns_.left_, lock, cancelled, [this] { return IsNext(); });
}

Turns::Turn::~Turn() {
  const std::scoped_lock lock(turns_.mutex_);
  turns_.queue_.erase(place_);
  turns_.left_.notify_all();
}

bool Turns::Turn::IsNext() const {
  const Scope mine = *place_;
  return std::none_of(turns_.queue_.begin(), place_, [&](const Scope& earlier) {
    return !earlier || !mine || (earlier == mine && mine != kNoProcess);
  });
}

}  // namespace backseat

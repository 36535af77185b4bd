#include "coordinator/act/running_requests.h"

#include "coordinator/act/cancellable_wait.h"

namespace backseat {

RunningRequests::Ticket RunningRequests::Enter(const Key& key, const Cancelled& cancelled) {
  std::unique_lock lock(mutex_);
  if (!WaitUnlessCancelled(left_, lock, cancelled, [&] { return !running_.contains(key); })) {
    return nullptr;
  }
  const auto entry = running_.try_emplace(key, closing_).first;
  return {&entry->second, [this, entry](const std::atomic<bool>*) {
            const std::scoped_lock leaving(mutex_);
            running_.erase(entry);
            left_.notify_all();
          }};
}

bool RunningRequests::Cancel(const Key& key) {
  const std::scoped_lock lock(mutex_);
  const auto entry = running_.find(key);
  if (entry == running_.end()) return false;
  entry->second = true;
  return true;
}

void RunningRequests::CancelAll() {
  const std::scoped_lock lock(mutex_);
  closing_ = true;
  for (auto& [key, cancelled] : running_) cancelled = true;
}

}  // namespace backseat

#include "coordinator/act/running_requests.h"

namespace backseat {

RunningRequests::Ticket RunningRequests::Enter(const Key& key, const Cancellation& cancellation) {
  std::unique_lock lock(mutex_);
  if (!cancellation.Wait(left_, lock, [&] { return !running_.contains(key); })) {
    return nullptr;
  }
  const auto entry = running_.try_emplace(key).first;
  if (closing_) entry->second.Cancel();
  return {&entry->second, [this, entry](const Cancellation*) {
            const std::scoped_lock leaving(mutex_);
            running_.erase(entry);
            left_.notify_all();
          }};
}

bool RunningRequests::Cancel(const Key& key) {
  const std::scoped_lock lock(mutex_);
  const auto entry = running_.find(key);
  if (entry == running_.end()) return false;
  entry->second.Cancel();
  return true;
}

void RunningRequests::CancelAll() {
  const std::scoped_lock lock(mutex_);
  closing_ = true;
  for (const auto& [key, cancellation] : running_) cancellation.Cancel();
}

}  // namespace backseat

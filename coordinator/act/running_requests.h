#pragma once

#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include "common/base/cancellation.h"

namespace backseat {

// Puts each request id in the hands of one thread at a time, so that a repeat
// waits for the first try's answer. Thread-safe.
class RunningRequests {
 public:
  // The caller, and its request id.
  using Key = std::pair<std::string, std::string>;
  // The id is free again when this goes.
  using Ticket = std::shared_ptr<const Cancellation>;

  // Waits until the id is free. Null if that wait was cancelled.
  Ticket Enter(const Key& key, const Cancellation& cancellation);
  // False if no thread has that id.
  bool Cancel(const Key& key);
  // Also cancels those that enter later.
  void CancelAll();

 private:
  std::mutex mutex_;
  std::condition_variable left_;
  std::map<Key, Cancellation> running_;
  bool closing_ = false;
};

}  // namespace backseat

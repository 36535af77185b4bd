#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>

#include "common/base/clock.h"

namespace backseat {

// Lets a stopping server finish the actions that run, and take no more. Thread-safe.
class Drain {
 public:
  // Hold the result while the action runs. Null once closed.
  std::shared_ptr<void> Enter() {
    const std::scoped_lock lock(mutex_);
    if (closed_) return nullptr;
    ++running_;
    return {this, [](Drain* drain) { drain->Leave(); }};
  }

  void Close() {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
  }

  // False if actions still run after `patience`.
  bool AwaitEmpty(Duration patience) {
    std::unique_lock lock(mutex_);
    return left_.wait_for(lock, patience, [&] { return running_ == 0; });
  }

 private:
  void Leave() {
    const std::scoped_lock lock(mutex_);
    --running_;
    left_.notify_all();
  }

  std::mutex mutex_;
  std::condition_variable left_;
  int running_ = 0;
  bool closed_ = false;
};

}  // namespace backseat

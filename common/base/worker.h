#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <utility>

#include "common/base/clock.h"

namespace backseat {

// A thread that can be told to end without being waited for. Its destructor tells it, and waits.
// Declare it after all that the work uses.
class Worker {
 public:
  explicit Worker(std::function<void(const Worker&)> work)
      : thread_([this, work = std::move(work)] {
          work(*this);
          done_ = true;
        }) {}
  ~Worker() {
    Dismiss();
    thread_.join();
  }

  void Dismiss() {
    wanted_ = false;
    Poke();
  }
  // Ends the present rest, or the next one.
  void Poke() {
    const std::scoped_lock lock(mutex_);
    poked_ = true;
    wake_.notify_one();
  }
  bool wanted() const { return wanted_; }
  bool done() const { return done_; }

  // For the work itself. True if it was poked.
  bool Rest(Duration longest) const {
    std::unique_lock lock(mutex_);
    wake_.wait_for(lock, longest, [this] { return poked_; });
    return std::exchange(poked_, false);
  }
  // For the work itself. Only a dismissal cuts it short, and then it is false.
  bool Sleep(Duration time) const {
    std::unique_lock lock(mutex_);
    return !wake_.wait_for(lock, time, [this] { return !wanted(); });
  }

 private:
  mutable std::mutex mutex_;
  mutable std::condition_variable wake_;
  mutable bool poked_ = false;
  std::atomic<bool> wanted_ = true;
  mutable std::atomic<bool> done_ = false;
  std::thread thread_;
};

}  // namespace backseat

#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <utility>

#include "common/base/cancellation.h"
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
    dismissal_.Cancel();
    Poke();
  }
  // Ends the present rest, or the next one.
  void Poke() {
    const std::scoped_lock lock(mutex_);
    poked_ = true;
    wake_.notify_one();
  }
  const Cancellation& dismissal() const { return dismissal_; }
  bool wanted() const { return !dismissal_.cancelled(); }
  bool done() const { return done_; }

  // For the work itself. True if it was poked.
  bool Rest(Duration longest) const {
    std::unique_lock lock(mutex_);
    wake_.wait_for(lock, longest, [this] { return poked_; });
    return std::exchange(poked_, false);
  }
  // For the work itself. Only a dismissal cuts it short, and then it is false.
  bool Sleep(Duration time) const { return dismissal_.Sleep(time); }

 private:
  mutable std::mutex mutex_;
  mutable std::condition_variable wake_;
  mutable bool poked_ = false;
  const Cancellation dismissal_;
  mutable std::atomic<bool> done_ = false;
  std::thread thread_;
};

// Does some work now and then on a thread of its own, for as long as it exists.
class Chore {
 public:
  Chore(Duration period, std::function<void()> work)
      : worker_([period, work = std::move(work)](const Worker& worker) {
          while (worker.Sleep(period)) work();
        }) {}

 private:
  Worker worker_;
};

}  // namespace backseat

#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>

namespace backseat {

// Goes to threads in the order in which they ask. A loop that unlocks a std::mutex and locks it
// again at once can keep all others out for good.
class FairMutex {
 public:
  // NOLINTBEGIN(readability-identifier-naming): the names that std::scoped_lock calls.
  void lock() {
    std::unique_lock held(mutex_);
    const uint64_t ticket = next_++;
    passed_on_.wait(held, [&] { return serving_ == ticket; });
  }

  void unlock() {
    const std::scoped_lock held(mutex_);
    ++serving_;
    passed_on_.notify_all();
  }
  // NOLINTEND(readability-identifier-naming)

 private:
  std::mutex mutex_;
  std::condition_variable passed_on_;
  uint64_t next_ = 0;
  uint64_t serving_ = 0;
};

}  // namespace backseat

#pragma once

#include <condition_variable>
#include <cstdint>
#include <list>
#include <mutex>
#include <optional>

#include "common/base/cancellation.h"

namespace backseat {

// Lets one action at a time run on each process, first come first served. An
// action on a display excludes all others. Thread-safe.
class ProcessQueue {
 public:
  // A pid; absent for a display.
  using Scope = std::optional<int32_t>;
  // For an action on no process that runs, such as a launch. It waits only for displays.
  static constexpr int32_t kNoProcess = -1;

  // Waits in the constructor, and gives the turn up in the destructor.
  class Turn {
   public:
    Turn(ProcessQueue& queue, Scope scope, const Cancellation& cancellation);
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn();

    // False if the wait was cancelled.
    bool taken() const { return taken_; }

   private:
    bool IsNext() const;

    ProcessQueue& queue_;
    std::list<Scope>::iterator place_;
    bool taken_ = false;
  };

 private:
  std::mutex mutex_;
  std::condition_variable left_;
  // Those that run and those that wait, in order of arrival.
  std::list<Scope> entries_;
};

}  // namespace backseat

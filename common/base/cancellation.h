#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>

#include "common/base/clock.h"

namespace backseat {

// Says, once and for good, that some work is no longer wanted, and wakes what waits for that work.
// Copies share their state. Thread-safe.
class Cancellation {
 public:
  // Undoes a registration when it goes, and first waits if that is being called.
  using Registration = std::shared_ptr<void>;

  // One that only Cancel cancels.
  Cancellation();
  static Cancellation AnyOf(std::initializer_list<Cancellation> causes);
  // For a cause that gives no signal, such as a caller's hanging up on one of gRPC's blocking
  // handlers. One thread asks all such conditions, each until the last copy goes. They must be
  // quick.
  static Cancellation When(std::function<bool()> condition, Duration every);

  static Cancellation After(Duration time) {
    return When([] { return true; }, time);
  }

  // Never call it under a mutex that is passed to its Wait.
  void Cancel() const;
  bool cancelled() const;
  // Calls `wake`, which must be quick, on the thread that cancels, or at once.
  [[nodiscard]] Registration OnCancel(std::function<void()> wake) const;

  // Waits until `ready`, which must change nothing. False once cancelled, or at the deadline.
  bool Wait(std::condition_variable& signal, std::unique_lock<std::mutex>& lock,
            const std::function<bool()>& ready, Instant deadline = Instant::max()) const;
  // False if it was cut short.
  bool Sleep(Duration time) const;

 private:
  struct State;
  std::shared_ptr<State> state_;
  // What feeds the state. The last copy ends it.
  std::shared_ptr<void> causes_;
};

}  // namespace backseat

#include "common/base/cancellation.h"

#include <algorithm>
#include <atomic>
#include <list>
#include <thread>
#include <vector>

namespace backseat {
namespace {

// Calls each task at its own pace, and sleeps while there is none.
class Poller {
 public:
  Poller() {
    std::thread([this] { Run(); }).detach();
  }

  std::shared_ptr<void> Add(std::function<void()> work, Duration every) {
    const std::scoped_lock lock(mutex_);
    const auto task =
        tasks_.insert(tasks_.end(), {std::move(work), every, SystemClock().Now() + every});
    if (task->due < next_) changed_.notify_one();
    return {nullptr, [this, task](void*) {
              const std::scoped_lock removing(mutex_);
              tasks_.erase(task);
            }};
  }

 private:
  struct Task {
    std::function<void()> work;
    Duration every;
    Instant due;
  };

  [[noreturn]] void Run() {
    std::unique_lock lock(mutex_);
    while (true) {
      const Instant now = SystemClock().Now();
      next_ = Instant::max();
      for (Task& task : tasks_) {
        if (task.due <= now) {
          task.work();
          task.due = now + task.every;
        }
        next_ = std::min(next_, task.due);
      }
      changed_.wait_until(lock, next_);
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::list<Task> tasks_;
  Instant next_ = Instant::max();
};

}  // namespace

struct Cancellation::State {
  std::atomic<bool> cancelled = false;
  // Held while they are called.
  std::mutex mutex;
  std::list<std::function<void()>> wakes;
};

Cancellation::Cancellation() : state_(std::make_shared<State>()) {}

Cancellation Cancellation::AnyOf(std::initializer_list<Cancellation> causes) {
  Cancellation any;
  const auto links = std::make_shared<std::vector<std::pair<Cancellation, Registration>>>();
  for (const Cancellation& cause : causes) {
    links->emplace_back(cause, cause.OnCancel([any] { any.Cancel(); }));
  }
  any.causes_ = links;
  return any;
}

Cancellation Cancellation::When(std::function<bool()> condition, Duration every) {
  static Poller& poller = *new Poller();
  Cancellation when;
  when.causes_ = poller.Add(
      [when, condition = std::move(condition)] {
        if (!when.cancelled() && condition()) when.Cancel();
      },
      every);
  return when;
}

void Cancellation::Cancel() const {
  const std::scoped_lock lock(state_->mutex);
  if (state_->cancelled.exchange(true)) return;
  for (const std::function<void()>& wake : state_->wakes) wake();
}

bool Cancellation::cancelled() const { return state_->cancelled; }

Cancellation::Registration Cancellation::OnCancel(std::function<void()> wake) const {
  const std::scoped_lock lock(state_->mutex);
  if (cancelled()) wake();
  const auto entry = state_->wakes.insert(state_->wakes.end(), std::move(wake));
  return {nullptr, [state = state_, entry](void*) {
            const std::scoped_lock removing(state->mutex);
            state->wakes.erase(entry);
          }};
}

bool Cancellation::Wait(std::condition_variable& signal, std::unique_lock<std::mutex>& lock,
                        const std::function<bool()>& ready, Instant deadline) const {
  while (!ready()) {
    if (cancelled() || SystemClock().Now() >= deadline) return false;
    // The one who cancels takes the two mutexes in the other order.
    lock.unlock();
    Registration waking = OnCancel([&signal, mutex = lock.mutex()] {
      const std::scoped_lock held(*mutex);
      signal.notify_all();
    });
    lock.lock();
    signal.wait_until(lock, deadline, [&] { return ready() || cancelled(); });
    lock.unlock();
    waking.reset();
    lock.lock();
  }
  return true;
}

bool Cancellation::Sleep(Duration time) const {
  std::mutex mutex;
  std::condition_variable signal;
  std::unique_lock lock(mutex);
  Wait(signal, lock, [] { return false; }, SystemClock().Now() + time);
  return !cancelled();
}

}  // namespace backseat

// std::timed_mutex locks by a call that GCC 12's thread sanitizer does not see. Programs that are
// built with it get this one in its place, which goes by a call that it does see.

#include <pthread.h>

#include <cerrno>
#include <chrono>
#include <thread>
#include <tuple>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int pthread_mutex_clocklock(pthread_mutex_t* mutex, clockid_t clock, const timespec* end) noexcept {
  while (pthread_mutex_trylock(mutex) != 0) {
    timespec now{};
    clock_gettime(clock, &now);
    if (std::tie(now.tv_sec, now.tv_nsec) >= std::tie(end->tv_sec, end->tv_nsec)) return ETIMEDOUT;
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  return 0;
}

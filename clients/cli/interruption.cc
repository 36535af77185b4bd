#include "clients/cli/interruption.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <system_error>
#include <thread>
#include <tuple>

#include "common/base/clock.h"

namespace backseat::cli {
namespace {

std::atomic<bool> interrupted = false;
// The handler writes to this pipe, whichever thread it runs on.
std::array<int, 2> wakeups = {-1, -1};

void OnSignal(int number) {
  const int saved = errno;
  if (number != SIGCHLD) interrupted = true;
  std::ignore = write(wakeups[1], "", 1);
  errno = saved;
}

}  // namespace

void CatchInterruptions() {
  if (pipe(wakeups.data()) != 0) throw std::system_error(errno, std::generic_category(), "pipe");
  for (const int end : wakeups) {
    fcntl(end, F_SETFD, FD_CLOEXEC);
    fcntl(end, F_SETFL, O_NONBLOCK);
  }
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGCHLD}) {
    struct sigaction action = {};
    sigaction(number, nullptr, &action);
    if (number == SIGHUP && action.sa_handler == SIG_IGN) continue;
    action.sa_handler = OnSignal;
    action.sa_flags = SA_RESTART;
    sigaction(number, &action, nullptr);
  }
}

bool Interrupted() { return interrupted; }

const Cancellation& Interruption() {
  static const Cancellation& interruption = *[] {
    CatchInterruptions();
    const auto* made = new Cancellation();
    std::thread([made] {
      while (!Interrupted()) SleepUntil(std::nullopt);
      made->Cancel();
    }).detach();
    return made;
  }();
  return interruption;
}

void SleepUntil(std::optional<Instant> deadline) {
  pollfd wakeup{.fd = wakeups[0], .events = POLLIN, .revents = 0};
  poll(&wakeup, 1, PollTimeout(deadline));
  std::array<char, 64> drained{};
  std::ignore = read(wakeups[0], drained.data(), drained.size());
}

}  // namespace backseat::cli

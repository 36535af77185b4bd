#include "common/os/main_loop.h"

#include <sys/resource.h>

#include <algorithm>
#include <csignal>

#include "spdlog/spdlog.h"

namespace backseat {
namespace {

sigset_t StopSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  return signals;
}

}  // namespace

void BlockStopSignals() {
  const sigset_t signals = StopSignals();
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  for (const int ignored : {SIGPIPE, SIGXFSZ}) static_cast<void>(std::signal(ignored, SIG_IGN));
  // A Mac's shell gives 256, which callers and recordings soon use up.
  constexpr rlim_t kLeastFiles = 1024;
  if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0 && files.rlim_cur < kLeastFiles) {
    files.rlim_cur = std::min(4 * kLeastFiles, files.rlim_max);
    setrlimit(RLIMIT_NOFILE, &files);
  }
}

void AwaitStopSignal() {
  const sigset_t signals = StopSignals();
  int received = 0;
  sigwait(&signals, &received);
}

int ExitCodeFor(const absl::Status& status) {
  if (status.ok()) return 0;
  spdlog::error("{}", std::string(status.message()));
  return absl::IsUnavailable(status) ? 1 : kExitCannotRun;
}

}  // namespace backseat

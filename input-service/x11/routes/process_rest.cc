#include "input-service/x11/routes/process_rest.h"

#include <filesystem>
#include <string>
#include <system_error>
#include <vector>

#include "absl/strings/str_cat.h"

namespace backseat::x11 {
namespace {

constexpr Duration kRestPollInterval = std::chrono::milliseconds(2);

}  // namespace

Rest AwaitRest(const Connection& x, int32_t pid, Threads threads, Duration patience,
               const HaltCheck& must_halt) {
  const Instant deadline = SystemClock().Now() + patience;
  for (Rest rest = Rest::kAtOnce;; rest = Rest::kAfterWork) {
    if (!IsAnyAtWork(pid, threads)) {
      x.Sync();
      if (!IsAnyAtWork(pid, threads)) return rest;
    }
    if (SystemClock().Now() >= deadline || SleepUnlessHalted(kRestPollInterval, must_halt)) {
      return Rest::kNever;
    }
  }
}

}  // namespace backseat::x11

#include "input-service/x11/routes/process_rest.h"

#include <filesystem>
#include <string>
#include <system_error>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "common/os/files.h"

namespace backseat::x11 {
namespace {

constexpr Duration kRestPollInterval = std::chrono::milliseconds(2);

bool IsAtWork(const std::filesystem::path& thread) {
  const std::string stat = ReadFile(thread / "stat").value_or("");
  // The state follows the name, which may hold any character.
  const size_t name_end = stat.rfind(") ");
  if (name_end == std::string::npos) return false;
  const char state = stat[name_end + 2];
  // One that is stopped has its work before it.
  return state == 'R' || state == 'D' || state == 'T';
}

bool IsAnyAtWork(int32_t pid, Threads threads) {
  if (threads == Threads::kMain) return IsAtWork(absl::StrCat("/proc/", pid, "/task/", pid));
  for (std::vector<std::string> family{absl::StrCat(pid)}; !family.empty();) {
    const std::string tasks = absl::StrCat("/proc/", family.back(), "/task");
    family.pop_back();
    std::error_code gone;
    for (std::filesystem::directory_iterator it(tasks, gone), end; it != end; it.increment(gone)) {
      if (IsAtWork(it->path())) return true;
      const std::string children = ReadFile(it->path() / "children").value_or("");
      for (const absl::string_view child : absl::StrSplit(children, ' ', absl::SkipWhitespace())) {
        family.emplace_back(child);
      }
    }
  }
  return false;
}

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

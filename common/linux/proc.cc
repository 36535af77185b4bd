#include "common/linux/proc.h"

#include <sys/resource.h>

#include <cerrno>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "common/os/files.h"

namespace backseat {

absl::Status MarkAsConfined() {
  const rlimit none{};
  if (setrlimit(RLIMIT_LOCKS, &none) == 0) return absl::OkStatus();
  return absl::ErrnoToStatus(errno, "cannot mark the app as confined");
}

bool MayBeConfined(pid_t pid) {
  // prlimit() would fail for a process of another group.
  const std::string limits = ReadFile(absl::StrCat("/proc/", pid, "/limits")).value_or("");
  for (absl::string_view line : absl::StrSplit(limits, '\n')) {
    if (!absl::ConsumePrefix(&line, "Max file locks")) continue;
    const std::vector<absl::string_view> soft_and_hard =
        absl::StrSplit(line, ' ', absl::SkipEmpty());
    return soft_and_hard.size() < 2 || soft_and_hard[1] == "0";
  }
  return true;
}

uint64_t StartTicks(int32_t pid) {
  const absl::StatusOr<std::string> stat = ReadFile(absl::StrCat("/proc/", pid, "/stat"));
  if (!stat.ok()) return 0;
  // The second field is the program's name in parentheses, and may hold any character.
  const std::vector<absl::string_view> after_name =
      absl::StrSplit(absl::string_view(*stat).substr(stat->rfind(')') + 1), ' ', absl::SkipEmpty());
  constexpr size_t kStartTime = 19;
  uint64_t ticks = 0;
  const bool parsed =
      after_name.size() > kStartTime && absl::SimpleAtoi(after_name[kStartTime], &ticks);
  return parsed ? ticks : 0;
}

}  // namespace backseat

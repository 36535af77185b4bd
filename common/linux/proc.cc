#include "common/linux/proc.h"

#include <sys/resource.h>

#include <cerrno>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "common/base/utf8.h"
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

std::string ExecutableOf(int32_t pid) {
  const std::string folder = absl::StrCat("/proc/", pid);
  std::error_code error;
  const std::string path = std::filesystem::read_symlink(folder + "/exe", error).string();
  // An upgrade replaces the file under a running program.
  if (!error) return ToValidUtf8(absl::StripSuffix(path, " (deleted)"));
  // Programs that hold secrets forbid debugging, and that hides the link too. Chromium and
  // its kin join their words with spaces.
  const std::string words = ReadFile(folder + "/cmdline").value_or("");
  const std::filesystem::path first = words.substr(0, std::min(words.find('\0'), words.find(" -")));
  return ToValidUtf8(first.filename().string());
}

}  // namespace backseat

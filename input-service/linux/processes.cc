#include "input-service/linux/processes.h"

#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <thread>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "common/base/status_macros.h"
#include "common/base/utf8.h"
#include "common/linux/proc.h"
#include "common/os/files.h"
#include "common/os/process.h"

namespace backseat {
namespace {

std::string CommandLineOf(pid_t pid) {
  return ReadFile(absl::StrCat("/proc/", pid, "/cmdline")).value_or("");
}

// A command line as /proc has it, without the program's folder.
std::string ShortCommandLine(const std::string& line) {
  return line.substr(line.rfind('/', line.find('\0')) + 1);
}

class SpawnedApp final : public Launch {
 public:
  SpawnedApp(pid_t pid, const std::vector<std::string>& command)
      : pid_(pid), started_(StartTicks(pid)) {
    for (const std::string& word : command) command_line_ += word + '\0';
    command_line_ = ShortCommandLine(command_line_);
    std::thread([pid, status = status_] {
      int ending = 0;
      while (waitpid(pid, &ending, 0) < 0 && errno == EINTR) {
      }
      *status = WIFSIGNALED(ending) ? 128 + WTERMSIG(ending) : WEXITSTATUS(ending);
    }).detach();
  }

  int32_t pid() const override { return pid_; }

  bool Includes(int32_t pid) const override {
    if (pid <= 0) return false;
    if (getsid(pid) == pid_) return true;
    // One that starts later is someone else's doing.
    if (StartTicks(pid) >= started_) return false;
    return ShortCommandLine(CommandLineOf(pid)).starts_with(command_line_);
  }

  std::optional<int> ExitStatus() const override {
    const int status = *status_;
    if (status == kRunning || (status == 0 && kill(-pid_, 0) == 0)) return std::nullopt;
    return status;
  }

 private:
  static constexpr int kRunning = -1;

  const pid_t pid_;
  const uint64_t started_;
  std::string command_line_;
  const std::shared_ptr<std::atomic<int>> status_ = std::make_shared<std::atomic<int>>(kRunning);
};

// A relative path counts from the apps' home folder, where only the confiner looks.
bool IsMissing(const std::string& program) {
  if (program.starts_with('/')) return access(program.c_str(), X_OK) != 0;
  return !absl::StrContains(program, '/') && !FindOnPath(program);
}

}  // namespace

absl::StatusOr<std::shared_ptr<const Launch>> LaunchProcess(
    const std::vector<std::string>& command, const std::vector<std::string>& arguments,
    const Environment& environment) {
  std::vector<std::string> words;
  if (const std::string confiner = EnvironmentVariable(kConfinerVariable); !confiner.empty()) {
    // The confiner itself would start, and the launch would count as sent.
    if (IsMissing(command.front())) {
      const int error = errno;
      return absl::ErrnoToStatus(error, "cannot start " + Quote(command.front(), 4096));
    }
    // A service works in the state directory.
    std::error_code unknown;
    words = ConfiningWords(confiner, std::filesystem::current_path(unknown));
  }
  words.insert(words.end(), command.begin(), command.end());
  words.insert(words.end(), arguments.begin(), arguments.end());
  ASSIGN_OR_RETURN(const pid_t pid, Spawn({.words = std::move(words),
                                           .tie = ChildProcess::Tie::kDetached,
                                           .environment = environment}));
  return std::make_shared<const SpawnedApp>(pid, command);
}

std::optional<uint64_t> GenerationOfLive(int32_t pid) {
  const uint64_t ticks = StartTicks(pid);
  // A process that has ended stays in the table, until its parent asks how.
  const bool ended =
      ticks == 0 || absl::StrContains(ReadFile(absl::StrCat("/proc/", pid, "/status")).value_or(""),
                                      "\nState:\tZ");
  return ended ? std::nullopt : std::optional(ticks);
}

}  // namespace backseat

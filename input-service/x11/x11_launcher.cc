#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <filesystem>
#include <thread>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/os/files.h"
#include "common/x11/owners.h"
#include "input-service/commands/launcher.h"
#include "input-service/x11/spawn_app.h"
#include "input-service/x11/window_usher.h"

namespace backseat::x11 {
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

class X11Launcher final : public Launcher {
 public:
  explicit X11Launcher(std::unique_ptr<Connection> x) : usher_(std::move(x)) {}

  absl::StatusOr<std::shared_ptr<const Launch>> Start(const std::vector<std::string>& command,
                                                      const std::vector<std::string>& arguments,
                                                      bool background) override {
    const WindowUsher::Start start = [&]() -> absl::StatusOr<std::shared_ptr<const Launch>> {
      std::vector<std::string> words = command;
      words.insert(words.end(), arguments.begin(), arguments.end());
      ASSIGN_OR_RETURN(const pid_t pid, SpawnApp(std::move(words)));
      return std::make_shared<const SpawnedApp>(pid, command);
    };
    return background ? usher_.Usher(start) : start();
  }

  std::optional<uint64_t> GenerationOf(int32_t pid) override {
    const uint64_t ticks = StartTicks(pid);
    // A process that has ended stays in the table, until its parent asks how.
    const bool ended =
        ticks == 0 ||
        absl::StrContains(ReadFile(absl::StrCat("/proc/", pid, "/status")).value_or(""),
                          "\nState:\tZ");
    return ended ? std::nullopt : std::optional(ticks);
  }

 private:
  WindowUsher usher_;
};

}  // namespace
}  // namespace backseat::x11

namespace backseat {

absl::StatusOr<std::unique_ptr<Launcher>> MakeLauncher() {
  ASSIGN_OR_RETURN(auto x, x11::Connection::Open());
  return std::make_unique<x11::X11Launcher>(std::move(x));
}

}  // namespace backseat

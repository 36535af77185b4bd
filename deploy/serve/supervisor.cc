#include "deploy/serve/supervisor.h"

#include <fcntl.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <utility>

#include "absl/strings/str_cat.h"
#include "clients/cli/interruption.h"
#include "common/base/status_macros.h"
#include "common/os/main_loop.h"
#include "spdlog/spdlog.h"

namespace backseat::cli {
namespace {

constexpr auto kStopPatience = std::chrono::seconds(5);
constexpr auto kReadyPoll = std::chrono::milliseconds(2);
constexpr int kMostDeathsBeforeReady = 5;

Instant Now() { return SystemClock().Now(); }

void Stop(pid_t pid, const std::string& name, Duration grace) {
  kill(pid, SIGTERM);
  kill(pid, SIGCONT);
  const Instant deadline = Now() + grace + kStopPatience;
  while (waitpid(pid, nullptr, WNOHANG) == 0) {
    if (Now() >= deadline) {
      spdlog::warn("{} does not stop; killing it", name);
      kill(pid, SIGKILL);
      waitpid(pid, nullptr, 0);
      return;
    }
    SleepUntil(deadline);
  }
}

// An empty path gives no descriptor.
absl::StatusOr<UniqueFd> OpenStream(const std::filesystem::path& path, int flags) {
  if (path.empty()) return UniqueFd();
  UniqueFd file(open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | flags, 0600));
  if (!file.valid()) return absl::ErrnoToStatus(errno, "cannot open " + path.string());
  return file;
}

}  // namespace

Supervisor::~Supervisor() { StopAll(); }

absl::Status Supervisor::ReplaceAllButLast(const std::function<absl::Status()>& start) {
  Child last = std::move(children_.back());
  children_.pop_back();
  StopAll();
  absl::Status started = start();
  children_.push_back(std::move(last));
  // It may have died meanwhile, and the news of that been used up.
  raise(SIGCHLD);
  return started;
}

void Supervisor::StopAll() {
  for (; !children_.empty(); children_.pop_back()) {
    if (const Child& child = children_.back(); child.pid) {
      Stop(*child.pid, child.name(), child.program.stop_grace);
    }
  }
}

absl::Status Supervisor::Start(Program program, OnDeath on_death) {
  Child& child = children_.emplace_back();
  child.program = std::move(program);
  child.on_death = on_death;
  return Launch(child);
}

absl::Status Supervisor::Tend(const std::function<bool()>& is_called_away) {
  while (!is_called_away()) RETURN_IF_ERROR(TendOnce(std::nullopt));
  return absl::OkStatus();
}

absl::Status Supervisor::TendUntil(const std::function<bool()>& is_ready) {
  while (!is_ready()) {
    RETURN_IF_ERROR(TendOnce(Now() + kReadyPoll));
    for (const Child& child : children_) {
      if (child.backoff.deaths_in_a_row() < kMostDeathsBeforeReady) continue;
      return absl::FailedPreconditionError(
          absl::StrCat(child.name(), " keeps dying as it starts; try `backseat doctor`"));
    }
  }
  return absl::OkStatus();
}

absl::Status Supervisor::TendOnce(std::optional<Instant> deadline) {
  for (const Child& child : children_) {
    if (!child.pid) deadline = std::min(deadline.value_or(Instant::max()), child.start_time);
  }
  if (!Interrupted()) SleepUntil(deadline);
  // Ctrl-C reaches the whole group, so this comes before any death is taken for a fault.
  if (Interrupted()) return absl::CancelledError("interrupted");
  for (Child& child : children_) {
    if (int status = 0; child.pid && waitpid(*child.pid, &status, WNOHANG) > 0) {
      RETURN_IF_ERROR(NoteDeath(child, status));
    }
    if (!child.pid && Now() >= child.start_time) RETURN_IF_ERROR(Launch(child));
  }
  return absl::OkStatus();
}

absl::Status Supervisor::Launch(Child& child) {
  child.start_time = Now();
  const Program& program = child.program;
  std::vector<std::string> words = program.wrapper;
  words.push_back(program.path);
  words.insert(words.end(), program.arguments.begin(), program.arguments.end());
  ASSIGN_OR_RETURN(const UniqueFd output, OpenStream(program.output, O_TRUNC));
  ASSIGN_OR_RETURN(const UniqueFd errors, OpenStream(program.errors, O_APPEND));
  ASSIGN_OR_RETURN(child.pid, Spawn({.words = std::move(words),
                                     .tie = ChildProcess::Tie::kEndsWithUs,
                                     .environment = program.environment,
                                     .streams = {-1, output.get(), errors.get()}}));
  return absl::OkStatus();
}

absl::Status Supervisor::NoteDeath(Child& child, int wait_status) {
  child.pid.reset();
  const std::string death =
      WIFEXITED(wait_status)
          ? absl::StrCat(child.name(), " exited with ", WEXITSTATUS(wait_status))
          : absl::StrCat(child.name(), " died of signal ", WTERMSIG(wait_status));
  const std::string log = child.program.errors.empty() ? "above" : child.program.errors.string();
  if (WIFEXITED(wait_status) && WEXITSTATUS(wait_status) == kExitCannotRun) {
    return absl::FailedPreconditionError(absl::StrCat(child.name(), " cannot run; see ", log));
  }
  if (child.on_death == OnDeath::kAbort) {
    return absl::AbortedError(absl::StrCat(death, "; see ", log));
  }
  const Duration wait = child.backoff.AfterRunOf(Now() - child.start_time);
  child.start_time = Now() + wait;
  spdlog::warn("{}; restarting it in {} ms", death, wait / std::chrono::milliseconds(1));
  return absl::OkStatus();
}

}  // namespace backseat::cli

#include "common/os/process.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "absl/strings/match.h"
#include "common/base/utf8.h"

namespace backseat {
namespace {

constexpr int kFirstOtherFile = STDERR_FILENO + 1;

// Runs after a fork, when other threads may have held locks, so it makes only system calls.
// `report` is the one file that must stay open until the program starts.
void Detach(const char* home, int& report) {
  setsid();
  for (int number = 1; number < NSIG; ++number) static_cast<void>(std::signal(number, SIG_DFL));
  sigset_t none;
  sigemptyset(&none);
  pthread_sigmask(SIG_SETMASK, &none, nullptr);
  if (report != kFirstOtherFile) report = dup3(report, kFirstOtherFile, O_CLOEXEC);
  const int nothing = open("/dev/null", O_RDWR);
  for (int stream = 0; stream < kFirstOtherFile; ++stream) dup2(nothing, stream);
  closefrom(kFirstOtherFile + 1);
  if (chdir(home) != 0) _exit(1);
}

}  // namespace

// Not by posix_spawn, which cannot ask for a signal at the parent's death.
absl::StatusOr<pid_t> Spawn(ChildProcess child) {
  const bool detached = child.tie == ChildProcess::Tie::kDetached;
  const std::string program = child.program.empty() ? child.words.front() : child.program;
  // Not by execvp, which would give a file that is no program to the shell.
  const std::string file =
      absl::StrContains(program, '/') ? program : FindOnPath(program).value_or("").string();
  std::string home = EnvironmentVariable("HOME");
  if (access(home.c_str(), X_OK) != 0) home = "/";
  if (detached) child.environment["PWD"] = home;
  std::vector<std::string> entries = EnvironmentWith(child.environment);
  // Ours may hold a token.
  std::erase_if(entries, [&](const auto& one) { return detached && one.starts_with("BACKSEAT_"); });
  const std::vector<char*> argv = Pointers(child.words);
  const std::vector<char*> envp = Pointers(entries);

  std::array<int, 2> report{-1, -1};
  const pid_t parent = getpid();
  const pid_t pid = pipe2(report.data(), O_CLOEXEC) == 0 ? fork() : -1;
  int error = errno;
  if (pid == 0) {
    if (detached) Detach(home.c_str(), report[1]);
    if (child.tie == ChildProcess::Tie::kEndsWithUs) {
      for (const int number : {SIGTERM, SIGPIPE}) static_cast<void>(std::signal(number, SIG_DFL));
      if (prctl(PR_SET_PDEATHSIG, SIGTERM) != 0 || getppid() != parent) _exit(1);
    }
    for (int stream = 0; stream < kFirstOtherFile; ++stream) dup2(child.streams[stream], stream);
    execve(file.c_str(), argv.data(), envp.data());
    error = errno;
    _exit(write(report[1], &error, sizeof(error)) > 0 ? 0 : 1);
  }
  const UniqueFd reading(report[0]);
  close(report[1]);
  if (pid > 0 && TEMP_FAILURE_RETRY(read(reading.get(), &error, sizeof(error))) <= 0) return pid;
  if (pid > 0) waitpid(pid, nullptr, 0);
  return absl::ErrnoToStatus(error, "cannot start " + Quote(program, 4096));
}

std::filesystem::path ProgramFolder() {
  std::error_code unknown;
  return std::filesystem::read_symlink("/proc/self/exe", unknown).parent_path();
}

std::filesystem::path ServiceFile(const std::string& name) { return ProgramFolder() / name; }

}  // namespace backseat

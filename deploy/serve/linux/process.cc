#include "deploy/serve/process.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "common/base/status_macros.h"
#include "common/os/spawn_parts.h"
#include "common/os/stop_signals.h"
#include "common/os/unique_fd.h"

namespace backseat::cli {

absl::StatusOr<pid_t> Spawn(const Program& program) {
  std::vector<std::string> words = program.arguments;
  words.insert(words.begin(), program.path.string());
  words.insert(words.begin(), program.wrapper.begin(), program.wrapper.end());
  std::vector<std::string> entries = EnvironmentWith(program.environment);
  const std::vector<char*> argv = Pointers(words);
  const std::vector<char*> envp = Pointers(entries);
  ASSIGN_OR_RETURN(const UniqueFd output, OpenStream(program.output, O_TRUNC));
  ASSIGN_OR_RETURN(const UniqueFd errors, OpenStream(program.errors, O_APPEND));

  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child < 0) return absl::ErrnoToStatus(errno, "cannot start " + words.front());
  if (child > 0) return child;

  // Other threads may have held locks, so only plain system calls are safe from here on.
  static_cast<void>(std::signal(SIGTERM, SIG_DFL));
  static_cast<void>(std::signal(SIGPIPE, SIG_DFL));
  if (prctl(PR_SET_PDEATHSIG, SIGTERM) != 0 || getppid() != parent) _exit(1);
  if (output.valid()) dup2(output.get(), STDOUT_FILENO);
  if (errors.valid()) dup2(errors.get(), STDERR_FILENO);
  execve(argv.front(), argv.data(), envp.data());
  _exit(kExitCannotRun);
}

std::filesystem::path OwnFolder() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path();
}

std::filesystem::path ServiceFile(const std::string& name) { return OwnFolder() / name; }

}  // namespace backseat::cli

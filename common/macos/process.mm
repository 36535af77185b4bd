#include "common/os/process.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <mach-o/dyld.h>
#include <spawn.h>
#include <sys/event.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "absl/cleanup/cleanup.h"
#include "common/base/status_macros.h"
#include "common/macos/bundles.h"

namespace backseat {
namespace {

// Otherwise macOS charges a child's permissions to the app that launched it, such as a terminal,
// and both services would hold whatever that holds.
absl::Status MakeResponsibleForItself(posix_spawnattr_t& attributes) {
  const auto disclaim = reinterpret_cast<int (*)(posix_spawnattr_t*, int)>(
      dlsym(RTLD_DEFAULT, "responsibility_spawnattrs_setdisclaim"));
  if (disclaim != nullptr && disclaim(&attributes, 1) == 0) return absl::OkStatus();
  return absl::FailedPreconditionError(
      "this macOS cannot give a child its own permissions; run the services under launchd, with "
      "`deploy/macos/agents.py install`");
}

bool WatchExit(int queue, pid_t pid) {
  struct kevent change = {};
  EV_SET(&change, pid, EVFILT_PROC, EV_ADD, NOTE_EXIT, 0, nullptr);
  return kevent(queue, &change, 1, nullptr, 0, nullptr) == 0;
}

// Runs after a fork, so it makes only system calls.
[[noreturn]] void Guard(pid_t parent, pid_t child) {
  const int queue = kqueue();
  if (!WatchExit(queue, child)) _exit(0);
  if (WatchExit(queue, parent)) {
    struct kevent ended = {};
    while (kevent(queue, nullptr, 0, &ended, 1, nullptr) < 0 && errno == EINTR) {
    }
    if (static_cast<pid_t>(ended.ident) != parent) _exit(0);
  }
  kill(child, SIGTERM);
  _exit(0);
}

// macOS has no signal for a parent's death, so a small process waits for either to end. It is a
// grandchild, which launchd reaps.
void EndWithThisProcess(pid_t child) {
  const pid_t parent = getpid();
  const pid_t middle = fork();
  if (middle == 0) {
    if (fork() == 0) Guard(parent, child);
    _exit(0);
  }
  if (middle > 0) waitpid(middle, nullptr, 0);
}

}  // namespace

absl::StatusOr<pid_t> Spawn(ChildProcess child) {
  if (child.tie == ChildProcess::Tie::kDetached) {
    return absl::UnimplementedError("on macOS an app is opened through its workspace");
  }
  const bool ends_with_us = child.tie == ChildProcess::Tie::kEndsWithUs;
  const std::string program = child.program.empty() ? child.words.front() : child.program;
  std::vector<std::string> entries = EnvironmentWith(child.environment);

  posix_spawn_file_actions_t files = nullptr;
  posix_spawnattr_t attributes = nullptr;
  posix_spawn_file_actions_init(&files);
  posix_spawnattr_init(&attributes);
  const absl::Cleanup destroy = [&] {
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
  };
  for (int stream = 0; stream <= STDERR_FILENO; ++stream) {
    const int file = child.streams[stream];
    if (file >= 0) posix_spawn_file_actions_adddup2(&files, file, stream);
  }
  if (ends_with_us) {
    sigset_t to_default = 0;
    sigaddset(&to_default, SIGTERM);
    sigaddset(&to_default, SIGPIPE);
    posix_spawnattr_setsigdefault(&attributes, &to_default);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
    RETURN_IF_ERROR(MakeResponsibleForItself(attributes));
  }
  pid_t pid = 0;
  const int error = posix_spawnp(&pid, program.c_str(), &files, &attributes,
                                 Pointers(child.words).data(), Pointers(entries).data());
  if (error != 0) return absl::ErrnoToStatus(error, "cannot start " + program);
  if (ends_with_us) EndWithThisProcess(pid);
  return pid;
}

std::filesystem::path ProgramFolder() {
  uint32_t size = 0;
  _NSGetExecutablePath(nullptr, &size);
  std::vector<char> path(size);
  _NSGetExecutablePath(path.data(), &size);
  std::error_code unknown;
  const std::filesystem::path folder =
      std::filesystem::canonical(path.data(), unknown).parent_path();
  // A service is in NAME.app/Contents/MacOS.
  return folder.filename() == "MacOS" ? folder.parent_path().parent_path().parent_path() : folder;
}

std::filesystem::path ServiceFile(const std::string& name) {
  std::filesystem::path folder = ProgramFolder();
  for (const macos::Bundle& bundle : macos::kBundles) {
    if (name == bundle.program) folder = folder / bundle.folder / "Contents/MacOS";
  }
  return folder / name;
}

}  // namespace backseat

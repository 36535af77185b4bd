#include "input-service/x11/spawn_detached.h"

#include <fcntl.h>
#include <spawn.h>
#include <unistd.h>

#include <csignal>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/match.h"
#include "common/base/utf8.h"
#include "common/os/spawn_parts.h"

namespace backseat::x11 {
namespace {

std::string HomeFolder() {
  const char* home = std::getenv("HOME");  // NOLINT(concurrency-mt-unsafe): never set here.
  return home != nullptr && access(home, X_OK) == 0 ? home : "/";
}

}  // namespace

absl::StatusOr<pid_t> SpawnDetached(const std::string& program, std::vector<std::string> words) {
  posix_spawnattr_t attributes;
  posix_spawn_file_actions_t files;
  posix_spawnattr_init(&attributes);
  posix_spawn_file_actions_init(&files);
  const absl::Cleanup destroy = [&] {
    posix_spawn_file_actions_destroy(&files);
    posix_spawnattr_destroy(&attributes);
  };
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    posix_spawn_file_actions_addopen(&files, stream, "/dev/null", O_RDWR, 0);
  }
  posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
  const std::string home = HomeFolder();
  posix_spawn_file_actions_addchdir_np(&files, home.c_str());

  std::vector<std::string> entries = EnvironmentWith({{"PWD", home}});
  // Ours may hold a token.
  std::erase_if(entries, [](const auto& entry) { return absl::StartsWith(entry, "BACKSEAT_"); });
  pid_t pid = 0;
  const int error = posix_spawnp(&pid, program.c_str(), &files, &attributes, Pointers(words).data(),
                                 Pointers(entries).data());
  if (error != 0) return absl::ErrnoToStatus(error, "cannot start " + Quote(program, 4096));
  return pid;
}

}  // namespace backseat::x11

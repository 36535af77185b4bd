#include "deploy/serve/server_files.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "clients/cli/locations.h"
#include "common/os/files.h"
#include "common/os/process.h"
#include "common/state/state_dir.h"
#include "deploy/serve/private_desktop.h"

namespace backseat::cli {
namespace {

#ifdef __APPLE__
constexpr const char* kHowToInstall = "with Homebrew: brew install ";
#else
constexpr const char* kHowToInstall = "on Debian: apt-get install ";
#endif

}  // namespace

std::filesystem::path ServerLockFile(const std::filesystem::path& state_dir) {
  return state_dir / state_layout::kRun / "serve.lock";
}

std::filesystem::path SocketLockFile(const std::filesystem::path& socket) {
  return socket.string() + ".serve.lock";
}

// Only the size counts, which a full disk does not keep from changing.
absl::Status NoteReach(const UniqueFd& lock, Reach reach) {
  if (ftruncate(lock.get(), static_cast<off_t>(reach)) == 0) return absl::OkStatus();
  return absl::ErrnoToStatus(errno, "cannot write to the server's lock file");
}

std::optional<Reach> LastReach(const std::filesystem::path& lock_file) {
  const absl::StatusOr<std::string> marks = ReadFile(lock_file);
  if (absl::IsNotFound(marks.status())) return std::nullopt;
  return marks.ok() && marks->size() <= 2 ? static_cast<Reach>(marks->size())
                                          : Reach::kLimitedOrUnknown;
}

bool IsServed(const std::filesystem::path& state_dir) {
  // Locking would make the file, which would then tell of a server.
  return LastReach(ServerLockFile(state_dir)) &&
         absl::IsAlreadyExists(LockFile(ServerLockFile(state_dir), SystemClock().Now()).status());
}

std::filesystem::path AuthorityFile(const std::filesystem::path& state_dir) {
  return state_dir / state_layout::kRun / "Xauthority";
}

std::filesystem::path DesktopEnvFile(const std::filesystem::path& state_dir) {
  return state_dir / state_layout::kRun / "desktop.env";
}

absl::Status EnterPrivateDesktop(const std::filesystem::path& state_dir) {
  const absl::StatusOr<Environment> environment = ReadDesktopEnvironment(state_dir);
  if (!environment.ok() || !IsServed(state_dir)) {
    return absl::NotFoundError(
        absl::StrCat("no private desktop is running for ", state_dir.string(),
                     "; start one with `backseat serve --headless`, or give its --state-dir"));
  }
  ChangeEnvironment(*environment);
  return absl::OkStatus();
}

absl::StatusOr<std::filesystem::path> FindService(const std::string& name) {
  std::filesystem::path path = ServiceFile(name);
  if (access(path.c_str(), X_OK) == 0) return path;
  return absl::NotFoundError(
      absl::StrCat(path.string(), " is missing; build it, and keep the programs in one folder"));
}

absl::StatusOr<std::filesystem::path> FindInstalled(const std::string& name,
                                                    const std::string& package) {
  if (const auto path = FindOnPath(name)) return *path;
  return absl::NotFoundError(absl::StrCat(name, " is not on the PATH; ", kHowToInstall, package));
}

}  // namespace backseat::cli

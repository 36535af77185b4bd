#include "deploy/serve/server_files.h"

#include <algorithm>
#include <cstdlib>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "common/os/file_lock.h"
#include "common/state/state_layout.h"
#include "deploy/serve/private_desktop.h"

namespace backseat::cli {

std::filesystem::path ServerLockFile(const std::filesystem::path& state_dir) {
  return state_dir / state_layout::kRun / "serve.lock";
}

bool IsServed(const std::filesystem::path& state_dir) {
  return absl::IsAlreadyExists(LockFile(ServerLockFile(state_dir), SystemClock().Now()).status());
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
  for (const auto& [name, value] : *environment) {
    if (value) {
      setenv(name.c_str(), value->c_str(), /*replace=*/1);
    } else {
      unsetenv(name.c_str());
    }
  }
  return absl::OkStatus();
}

}  // namespace backseat::cli

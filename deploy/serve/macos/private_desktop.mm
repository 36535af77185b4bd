#include "deploy/serve/private_desktop.h"

#include <Security/AuthSession.h>
#include <Security/Security.h>

// A Mac has one desktop for each user who is logged in, and no program can make another.
namespace backseat::cli {

bool HasSessionDesktop() { return true; }

absl::Status CheckSessionDesktop() {
  SessionAttributeBits session = 0;
  if (SessionGetInfo(callerSecuritySession, nullptr, &session) == errSecSuccess &&
      (session & sessionHasGraphicAccess) != 0) {
    return absl::OkStatus();
  }
  return absl::FailedPreconditionError(
      "this login has no desktop, as over SSH; use a terminal on the Mac's screen, or log in there "
      "and run the services under launchd, with `deploy/macos/agents.py install`");
}

std::vector<absl::StatusOr<std::filesystem::path>> FindDesktopPrograms() { return {}; }

absl::StatusOr<Environment> StartPrivateDesktop(const std::filesystem::path& /*state_dir*/,
                                                ScreenSize /*screen*/, bool /*own_home*/,
                                                Supervisor& /*supervisor*/) {
  return absl::InvalidArgumentError("macOS has no private desktops; leave out --headless");
}

void KillApps(const std::filesystem::path& /*state_dir*/, std::set<int32_t> /*pids*/) {}

absl::StatusOr<Environment> ReadDesktopEnvironment(const std::filesystem::path& /*state_dir*/) {
  return absl::NotFoundError("macOS has no private desktops; start an app with `open -g`");
}

}  // namespace backseat::cli

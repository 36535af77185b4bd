#include "deploy/serve/confinement/sandbox.h"

// Only the apps of a private desktop are confined, and a Mac has none.
namespace backseat::cli {

absl::Status CheckSandbox() {
  return absl::InvalidArgumentError("macOS has no private desktops; leave out --headless");
}

void AddSystemRules(AppRules& /*rules*/) {}

absl::Status EnterSandbox(const std::vector<Allowance>& /*allowed*/) { return CheckSandbox(); }

absl::StatusOr<std::unique_ptr<ModeWatch>> WatchModes(KeptModes /*modes*/) {
  return CheckSandbox();
}

}  // namespace backseat::cli

#pragma once

#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "deploy/serve/confinement/app_rules.h"
#include "deploy/serve/confinement/kept_modes.h"

// The system's means of confining a process. Each platform's folder implements this.
namespace backseat::cli {

// An error, with the cure, if apps cannot be confined here.
absl::Status CheckSandbox();

// The system's own files by which an app would have a program run outside the sandbox.
void AddSystemRules(AppRules& rules);

// Holds this thread, and all that it starts or becomes, to these for good.
absl::Status EnterSandbox(const std::vector<Allowance>& allowed);

// While it lives, the modes are restored as soon as one changes.
class ModeWatch {
 public:
  virtual ~ModeWatch() = default;
};
absl::StatusOr<std::unique_ptr<ModeWatch>> WatchModes(KeptModes modes);

}  // namespace backseat::cli

#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "deploy/serve/confinement/app_rules.h"

// The system's means of confining a process. Each platform's folder implements this.
namespace backseat::cli {

// The modes of the server's own files. No sandbox without root can keep an app from changing
// them, as `chmod -R a+r ~` would.
class KeptModes {
 public:
  // Notes those that exist.
  explicit KeptModes(const Paths& paths);

  Paths paths() const;
  // Takes back what other users have gained since, and gives back what the owner has lost.
  // Returns what it changed.
  Paths Restore() const;

 private:
  // A folder comes before what is in it.
  std::map<std::filesystem::path, std::filesystem::perms> modes_;
};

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

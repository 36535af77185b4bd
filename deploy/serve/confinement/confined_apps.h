#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "deploy/serve/confinement/app_rules.h"

// Keeps the apps of a private desktop from the server's files. The server stores the rules, and
// each app enters the sandbox by them as it starts.
namespace backseat::cli {

// What a server's flags name.
struct ServerPaths {
  // `secret`, the state directory and its parts.
  Paths AllSecret() const;

  std::filesystem::path state_dir;
  Paths secret;
  Paths read_only;
};

// Stores the rules, and makes the apps' folders. Needs the server's lock.
absl::Status SetUpConfinement(const ServerPaths& server);
// Removes the rules and the apps' temporary files, also those that a killed server has left.
void EndConfinement(const std::filesystem::path& state_dir);
bool ConfinesApps(const std::filesystem::path& state_dir);

// Confines this process, and gives it the apps' environment.
absl::Status EnterConfinement(const std::filesystem::path& state_dir);

// Is `backseat --confine STATE_DIR PROGRAM...`, and returns only on failure.
absl::Status BecomeConfinedApp(const std::filesystem::path& state_dir, char** command);

}  // namespace backseat::cli

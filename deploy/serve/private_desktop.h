#pragma once

#include <filesystem>
#include <set>
#include <vector>

#include "absl/status/statusor.h"
#include "common/os/process.h"
#include "deploy/serve/supervisor.h"

// The desktop that a server makes for itself. Each platform's folder implements this.
namespace backseat::cli {

struct ScreenSize {
  int width = 1920;
  int height = 1080;
};

// Whether the environment names a desktop, and whether that can be reached.
bool HasSessionDesktop();
absl::Status CheckSessionDesktop();

// Where each program of a private desktop is, or how to get it.
std::vector<absl::StatusOr<std::filesystem::path>> FindDesktopPrograms();

// Starts the desktop under `supervisor`, writes DesktopEnvFile, and returns what puts a
// program on it. If ConfinesApps, all that the desktop and the services start there is confined.
absl::StatusOr<Environment> StartPrivateDesktop(const std::filesystem::path& state_dir,
                                                ScreenSize screen, bool own_home,
                                                Supervisor& supervisor);

// Kills these processes, those that have the desktop's own home folder, and what they have started.
void KillApps(const std::filesystem::path& state_dir, std::set<int32_t> pids);

// The same environment, read back. NOT_FOUND when there is no file.
absl::StatusOr<Environment> ReadDesktopEnvironment(const std::filesystem::path& state_dir);

}  // namespace backseat::cli

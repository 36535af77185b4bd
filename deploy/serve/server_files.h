#pragma once

#include <filesystem>
#include <string>

#include "absl/status/statusor.h"
#include "common/os/process.h"

// What `backseat serve` keeps in a state directory, for itself and for other commands.
namespace backseat::cli {

// A running server holds this lock.
std::filesystem::path ServerLockFile(const std::filesystem::path& state_dir);
bool IsServed(const std::filesystem::path& state_dir);

// Holds the cookie of the private display.
std::filesystem::path AuthorityFile(const std::filesystem::path& state_dir);

// Shell commands that put a program on the private desktop. Stale unless IsServed.
std::filesystem::path DesktopEnvFile(const std::filesystem::path& state_dir);
// Moves this process there. NOT_FOUND unless a private desktop is running.
absl::Status EnterPrivateDesktop(const std::filesystem::path& state_dir);

}  // namespace backseat::cli

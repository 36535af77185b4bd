// The home folder that a private desktop's apps have in place of the user's.

#pragma once

#include <filesystem>

#include "absl/status/status.h"
#include "common/os/process.h"

namespace backseat::cli {

// What gives a program that home.
Environment HomeEnvironment(const std::filesystem::path& home);

// Makes it if it is missing, with its exchange folder.
absl::Status SetUpHome(const std::filesystem::path& state_dir);

// Removes all that is in it. No link is followed, but it may be one itself.
absl::Status EmptyHome(const std::filesystem::path& state_dir);

}  // namespace backseat::cli

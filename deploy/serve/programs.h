#pragma once

#include <array>
#include <filesystem>
#include <string>

#include "absl/status/statusor.h"

namespace backseat::cli {

// In the order of their start. They stop in reverse, so that no call finds a service gone.
inline constexpr std::array kServices = {"backseat-capture", "backseat-input",
                                         "backseat-coordinator"};

// One of kServices, beside this executable. An error says how to get it.
absl::StatusOr<std::filesystem::path> FindService(const std::string& name);
// A program on the PATH. An error names `package`.
absl::StatusOr<std::filesystem::path> FindInstalled(const std::string& name,
                                                    const std::string& package);

}  // namespace backseat::cli

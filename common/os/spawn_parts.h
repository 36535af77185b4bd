#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "common/os/unique_fd.h"

// What starting a program takes on every platform.
namespace backseat {

// Empty when it is not set.
std::string EnvironmentVariable(const char* name);

// Changes to this process's environment; no value removes the variable.
using Environment = std::map<std::string, std::optional<std::string>>;

// This process's environment with `changes`, as NAME=value.
std::vector<std::string> EnvironmentWith(const Environment& changes);

// A null-terminated array that points into `strings`.
std::vector<char*> Pointers(std::vector<std::string>& strings);

// Opens a file for a child to write. An empty path gives no descriptor.
absl::StatusOr<UniqueFd> OpenStream(const std::filesystem::path& path, int flags);

}  // namespace backseat

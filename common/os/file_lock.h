#pragma once

#include <filesystem>

#include "absl/status/statusor.h"
#include "common/base/clock.h"
#include "common/os/unique_fd.h"

namespace backseat {

// Long enough for a server that was just killed to be gone.
inline constexpr Duration kLockPatience = std::chrono::seconds(2);

// Takes an exclusive lock on `path`, which lasts until the descriptor closes or
// the process dies. ALREADY_EXISTS when another process still has it at `deadline`.
absl::StatusOr<UniqueFd> LockFile(const std::filesystem::path& path, Instant deadline);

}  // namespace backseat

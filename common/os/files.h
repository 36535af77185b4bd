#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "common/base/clock.h"
#include "common/os/unique_fd.h"

namespace backseat {

// Errors name the path. A missing file is NOT_FOUND, a full disk RESOURCE_EXHAUSTED.
absl::StatusOr<std::string> ReadFile(const std::filesystem::path& path);

// What is in the folder, in no order. Use it in place of a loop over a directory_iterator, which
// throws when a read fails.
absl::StatusOr<std::vector<std::filesystem::path>> ListFolder(const std::filesystem::path& folder);
// The same, for a folder that may be large: a path in memory takes some 500 bytes.
absl::Status VisitFolder(const std::filesystem::path& folder,
                         const std::function<void(const std::filesystem::path&)>& visit);

// Errors call the file `name`.
absl::Status WriteAll(int file, absl::string_view content, const std::filesystem::path& name);

enum class Survives { kProcessCrash, kPowerLoss };

// Readers see the old content or the new, never a part. The mode is 0600.
absl::Status ReplaceFile(const std::filesystem::path& path, absl::string_view content,
                         Survives survives);

// Returns once the drive has the file, and not only its cache. Sets errno if it fails.
bool SyncFile(int file);

// Makes what was added to the directory or removed from it survive a power loss.
absl::Status SyncDirectory(const std::filesystem::path& folder);

// Makes the directory and its parents, and gives the last one mode 0700.
absl::Status MakePrivateDirectory(const std::filesystem::path& path);

// Long enough for a server that was just killed to be gone.
inline constexpr Duration kLockPatience = std::chrono::seconds(2);

// Takes an exclusive lock on `path`, which lasts until the descriptor closes or
// the process dies. ALREADY_EXISTS when another process still has it at `deadline`.
absl::StatusOr<UniqueFd> LockFile(const std::filesystem::path& path, Instant deadline);

}  // namespace backseat

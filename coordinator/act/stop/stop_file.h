#pragma once

#include <filesystem>
#include <optional>

#include "absl/status/status.h"
#include "backseat/v1/stop.pb.h"

// A stop on disk. That the file is there is the stop; its content only tells who made it and why.
namespace backseat {

// A file that cannot be read still counts, as a stop without details.
std::optional<v1::StopState> ReadStop(const std::filesystem::path& state_dir);

// Sets aside the room that WriteStop needs, if there is any.
void ReserveStop(const std::filesystem::path& state_dir);

// Both survive a power loss once they return, and work on a full disk.
absl::Status WriteStop(const std::filesystem::path& state_dir, const v1::StopState& stop);
absl::Status RemoveStop(const std::filesystem::path& state_dir);

}  // namespace backseat

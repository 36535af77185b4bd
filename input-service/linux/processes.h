#pragma once

#include <memory>

#include "common/os/process.h"
#include "input-service/commands/launcher.h"

// Apps as processes of Linux, under any window system.
namespace backseat {

// As Launcher::Start, and in the sandbox if the desktop confines its apps.
absl::StatusOr<std::shared_ptr<const Launch>> LaunchProcess(
    const std::vector<std::string>& command, const std::vector<std::string>& arguments,
    const Environment& environment = {});
// As Launcher::GenerationOf.
std::optional<uint64_t> GenerationOfLive(int32_t pid);

}  // namespace backseat

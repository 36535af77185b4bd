#pragma once

#include <functional>

#include "clients/cli/client_flags.h"
#include "clients/mirror/options.h"

namespace backseat::mirror {

// The mirror is a program of its own, so that no other command loads its graphics libraries. Both
// programs read the same words.
inline constexpr const char* kProgram = "backseat-mirror";

using Run = std::function<absl::StatusOr<cli::ExitCode>(const Options&, const cli::ClientFlags&)>;
void AddMirrorCommand(cli::CommandLine& line, Run run);

// For `backseat`, whose process becomes that program. `argv` is main's.
void AddMirrorLauncher(cli::CommandLine& line, char** argv);

}  // namespace backseat::mirror

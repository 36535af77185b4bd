#pragma once

#include <absl/status/status.h>

#include <string>

#include "deploy/commands.h"

// How apps come within reach on the desktop that the environment names. Each platform's folder
// implements this.
namespace backseat::cli {

// Whether they must be started in a special way for that, as on Wayland.
bool AppsNeedProxy();

// Changes this process's environment, so that `program` is within reach once it is run.
absl::Status EnterSession(const std::string& program, bool hidden);

// `backseat always`, where there is such a thing.
void AddAlwaysCommand(CommandLine& line);

}  // namespace backseat::cli

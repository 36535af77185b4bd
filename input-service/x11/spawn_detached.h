#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace backseat::x11 {

// Starts `program` in a session of its own, so that no signal to the server's process group reaches
// it, and with none of our files or settings. `words` begin with its name. The caller reaps it.
absl::StatusOr<pid_t> SpawnDetached(const std::string& program, std::vector<std::string> words);

}  // namespace backseat::x11

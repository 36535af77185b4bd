#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace backseat::x11 {

// As SpawnDetached, but in the sandbox if the desktop confines its apps.
absl::StatusOr<pid_t> SpawnApp(std::vector<std::string> words);

}  // namespace backseat::x11

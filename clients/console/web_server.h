#pragma once

#include "clients/console/console_command.h"
#include "common/base/cancellation.h"

namespace backseat::console {

// Prints the link, and serves until `end` is cancelled.
absl::Status Serve(const Options& options, const cli::ClientFlags& client, const Cancellation& end);

}  // namespace backseat::console

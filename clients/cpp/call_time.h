#pragma once

#include "absl/status/statusor.h"
#include "common/base/clock.h"
#include "google/protobuf/message.h"

// How long a client waits for an answer. The Python and TypeScript packages use the same rule.
namespace backseat::cli {

// What every call gets: $BACKSEAT_CALL_TIMEOUT in seconds, or a minute.
absl::StatusOr<Duration> CallTimeout();

// What a server that is well may spend on this request's own work, beyond that.
Duration WorkTime(const google::protobuf::Message& request);

}  // namespace backseat::cli

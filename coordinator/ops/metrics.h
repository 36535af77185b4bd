#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "backseat/v1/result.pb.h"
#include "common/base/clock.h"

// The process's Prometheus metrics. Like its log, they are reached from anywhere, on any thread.
// No label holds a caller's or an app's words.
namespace backseat::metrics {

void CountRpc(const std::string& rpc, absl::StatusCode code, Duration took);
void CountServiceCall(const std::string& call, Duration took);
void CountAction(const v1::ActionResult& result);
void SetServiceUp(const std::string& service, bool up);

// Ends the phase that this thread's action is in, and begins the next. It is logged at debug level.
void EnterPhase(const char* phase);
void LeavePhase();

// Serves /metrics over plain HTTP at HOST:PORT, for as long as the result exists.
absl::StatusOr<std::shared_ptr<void>> Expose(const std::string& address);

}  // namespace backseat::metrics

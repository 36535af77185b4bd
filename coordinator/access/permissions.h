#pragma once

#include <optional>

#include "backseat/ipc/v1/target.pb.h"
#include "coordinator/access/caller.h"
#include "coordinator/access/refusal.h"

// What each RPC and each action needs.
namespace backseat {

struct RpcRule {
  // Absent: any caller.
  std::optional<Scope> scope;
  // False for calls that only end things, which a caller at its limits must still be able to make.
  bool counted = true;
  // It sees or changes the desktop as it is now, so a policy may forbid it behind a lock screen.
  bool live = false;
};

// By the name of an RPC. Absent for one that the table lacks, which nobody may call.
std::optional<RpcRule> RuleFor(absl::string_view rpc);

// PERMISSION_DENIED unless the caller has the scope that `what` needs.
absl::Status CheckScope(const Caller& caller, Scope scope, absl::string_view what);

// A batch against the caller's scopes, its apps to launch and to kill, and the lock screen.
Refusal WhyDenied(const Caller& caller, const v1::ActRequest& request);
// Input to a display uses the real seat, and can reach any app. The input service sends it only
// while the target's own filter allows the whole screen.
Refusal WhyDenied(const Caller& caller, const ipc::v1::Target& target);

}  // namespace backseat

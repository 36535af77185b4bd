#pragma once

#include <string>
#include <vector>

#include "coordinator/access/refusal.h"
#include "coordinator/leases/session_table.h"
#include "coordinator/windows/window_filter.h"

// What a session's defaults and other sessions' claims mean for a request.
namespace backseat {

// Each fills in where the request is silent.
void ApplyDefaults(const v1::SessionDefaults& defaults, v1::ObserveRequest& request);
void ApplyDefaults(const v1::SessionDefaults& defaults, v1::ActRequest& request);

// A claim is on a window with its dialogs and popups.
bool Covers(const v1::Window& claimed, const v1::Window& window, const WindowList& list);
// The cause and the cure, without the window's title.
std::string ExplainClaim(const Claim& claim);

// For a batch on a lease's target. Input to a display could reach any claimed window.
Refusal WhyClaimed(const std::vector<Claim>& claims, const ipc::v1::Target& target,
                   const WindowList& list);
// For a batch without a lease.
Refusal WhyClaimed(const std::vector<Claim>& claims, const v1::ActRequest& request,
                   const WindowList& list);

}  // namespace backseat

#pragma once

#include <set>
#include <vector>

#include "backseat/ipc/v1/input.pb.h"
#include "coordinator/access/caller.h"
#include "coordinator/act/lease_checks.h"
#include "coordinator/act/process_queue.h"

// The pure part of running actions that take no lease.
namespace backseat {

// The processes that the batch restores a window of, or quits.
std::set<int32_t> ProcessesOf(const v1::ActRequest& request);
// Whose turn the batch takes.
ProcessQueue::Scope LeaselessScope(const v1::ActRequest& request);

// Every window and app that the batch names must be among `apps`, which are those of `list`.
Refusal WhyNotRunning(const v1::ActRequest& request, const WindowList& list,
                      const std::vector<v1::App>& apps);

// What the input service is to do for a request that the policy allows.
ipc::v1::Batch DispatchFor(const Caller& caller, const v1::ActRequest& request);

// Gives the steps' apps all of their windows, as far as they are among `apps`, and no others.
void CompleteApps(const std::vector<v1::App>& apps, v1::ActionResult& result);

// The window that the batch launched or restored last, if any.
std::optional<v1::Window> WindowShownBy(const v1::ActionResult& result);

}  // namespace backseat

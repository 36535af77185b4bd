#pragma once

#include "coordinator/access/caller.h"
#include "coordinator/ipc/service_link.h"
#include "coordinator/windows/window_filter.h"

namespace backseat {

// The coordinator's only view of the window system.
struct Services {
  ServiceLink& capture;
  ServiceLink& input;

  // The desktop as far as it is in the caller's reach.
  absl::StatusOr<WindowList> ListWindows(const Caller& caller) const {
    ASSIGN_OR_RETURN(const auto desktop,
                     capture.Call<ipc::v1::DesktopFacts>(ipc::v1::ReadFactsRequest()));
    return FilterWindows(desktop, caller.apps());
  }
};

}  // namespace backseat

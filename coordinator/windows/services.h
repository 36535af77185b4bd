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
  absl::StatusOr<WindowList> ListWindows(const Caller& caller,
                                         const CallOptions& options = {}) const {
    ASSIGN_OR_RETURN(const auto read, capture.Call(ipc::v1::SurveyRequest(), options));
    return FilterWindows(read.facts(), caller.apps());
  }
};

}  // namespace backseat

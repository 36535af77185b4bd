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
  absl::StatusOr<Scene> Survey(const Caller& caller) const {
    ASSIGN_OR_RETURN(const auto survey,
                     capture.Call<ipc::v1::SurveyResponse>(ipc::v1::SurveyRequest()));
    return FilterWindows(survey, caller.apps());
  }
};

}  // namespace backseat

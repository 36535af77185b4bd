#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace backseat::quartz {

// What Launch Services is to open. A child of the input service would have its permission to
// control the Mac, so only app bundles are started, and never directly.
struct LaunchPlan {
  // One of the two is set.
  std::string bundle_path;
  std::string bundle_id;
  // Only an app that does not run yet gets these.
  std::vector<std::string> arguments;
  // Absolute paths and URLs, which a running app opens too.
  std::vector<std::string> documents;
};

absl::StatusOr<LaunchPlan> PlanLaunch(const std::vector<std::string>& command,
                                      const std::vector<std::string>& arguments);

}  // namespace backseat::quartz

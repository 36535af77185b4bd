#pragma once

#include <optional>
#include <vector>

#include "capture-service/backend.h"

namespace backseat::capture {

// What, besides its content, may have made an app draw since an observation.
struct Influences {
  // As it is now.
  Presence person;
  // Where the agent's pointer was at the observation, and where it has been moved since.
  std::optional<DesktopPoint> agent_pointer;
  std::vector<DesktopPoint> agent_moves;
  bool focus_given = false;
};

}  // namespace backseat::capture

#pragma once

#include <optional>
#include <vector>

#include "backseat/ipc/v1/capture.pb.h"
#include "capture-service/change/motion_history.h"
#include "capture-service/change/snapshots.h"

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

struct ChangeList {
  std::vector<ipc::v1::Change> changes;
  // Something that was changing quickly has yet to show that it goes on, and is not listed as an
  // animation. It may have been a fade.
  bool undecided = false;
};

// Says where `now` differs from an observed picture, and what each difference looks like. `pixels`
// is that picture's snapshot; without it only a thin caret is known to be slight.
ChangeList ListChanges(const Reference& observed, const Snapshot* pixels, const Snapshot& now,
                       const Influences& influences, const MotionHistory& history);

}  // namespace backseat::capture

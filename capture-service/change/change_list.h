#pragma once

#include <vector>

#include "backseat/ipc/v1/capture.pb.h"
#include "capture-service/change/layer_facts.h"
#include "capture-service/change/motion_history.h"
#include "capture-service/change/snapshots.h"

namespace backseat::capture {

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

// All that there is to list while the picture is the same: a caret that is between two blinks now,
// as it was then, may have moved.
ChangeList ListUnseenChanges(const Reference& observed, const MotionHistory& history);

}  // namespace backseat::capture

#pragma once

#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "capture-service/change/snapshots.h"

namespace backseat::capture {

// Tells what an action did from what the pointer's presence, the focus or an animation did
// meanwhile. For that it remembers a few targets' last actions. Thread-safe.
class EffectJudge {
 public:
  struct Ending {
    std::shared_ptr<const Snapshot> snapshot;
    // Where the action has left the pointer, if it moved it.
    std::optional<DesktopPoint> pointer;
    // The target stood still.
    bool settled = true;
  };

  explicit EffectJudge(MotionHistory& history) : history_(history) {}

  // Call just before an action.
  void NoteStart(std::shared_ptr<const Snapshot> snapshot);
  // What the target's last NoteStart was given. Null unless that shows the same as `start`.
  std::shared_ptr<const Snapshot> FindStart(const Reference& start) const;
  // Where the target's last action has left the pointer.
  std::optional<DesktopPoint> LastPointer(SurfaceId target) const;

  // Call after it, and again if the target goes on changing. False for an unknown `start`.
  bool IsIncidental(const Reference& start, const Ending& ending);

 private:
  struct Action {
    std::shared_ptr<const Snapshot> start;
    // What was animating then, in each layer.
    std::vector<CellMask> running;
    Ending ending;
    // That of the action before.
    Ending earlier;
  };

  // Returns the action that began at `start`, with its ending.
  std::optional<Action> NoteEnding(const Reference& start, Ending ending);

  MotionHistory& history_;
  mutable std::mutex mutex_;
  // One for each target, the latest first.
  std::list<Action> actions_;
};

}  // namespace backseat::capture

#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "input-service/focus/seat.h"

namespace backseat {

// Follows which window is the person's, and tells a window that pushed in from one that they chose.
// In doubt the person chose it.
class FocusKeeper {
 public:
  struct Target {
    uint64_t app = 0;
    // Its last batch was so long ago that the person is as likely to be behind what its app does.
    bool stale = false;
  };
  // By the windows that were acted on.
  using Targets = std::map<uint64_t, Target>;

  struct Verdict {
    // The person's window, or 0.
    uint64_t home = 0;
    // The target on whose account the person has lost the focus, or 0.
    uint64_t took_focus = 0;
    // The targets on whose account a window has risen above the person's.
    std::set<uint64_t> rose;
    // The windows that are not to have the focus, each with the target that answers for it.
    std::map<uint64_t, uint64_t> suspects;
    // The person's window has the focus, the window manager knows it, and nothing has risen.
    bool at_home = false;

    bool intruded() const { return took_focus != 0 || !rose.empty(); }
  };

  // Takes the desktop as it is for the person's wish.
  explicit FocusKeeper(const SeatView& view);

  void Note(const Gesture& gesture, Instant now);
  Verdict Judge(const SeatView& view, const Targets& targets, Instant now);

 private:
  struct TimedGesture {
    Gesture gesture;
    Instant at;
  };

  void NoteArrivals(const SeatView& view, Instant now);
  void MoveHome(const SeatView& view);
  // The target that answers for what `window` does, or 0.
  uint64_t Blame(const SeatView& view, const Targets& targets, const WindowFacts& window) const;
  bool IsChosen(const SeatView& view, const Targets& targets, const WindowFacts& window,
                Instant now) const;
  bool IsAimedAt(const SeatView& view, const WindowFacts& window, Instant now) const;
  bool IsNew(const WindowFacts& window, Instant now) const;
  bool HasRisen(const SeatView& view, const WindowFacts& window) const;

  uint64_t home_ = 0;
  // The windows that are above the person's by right.
  std::set<uint64_t> above_;
  std::map<uint64_t, Instant> arrivals_;
  std::vector<TimedGesture> gestures_;
};

}  // namespace backseat

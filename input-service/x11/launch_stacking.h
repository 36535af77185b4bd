#pragma once

#include <memory>
#include <mutex>
#include <set>
#include <vector>

#include "common/base/clock.h"
#include "common/x11/events.h"
#include "input-service/commands/launcher.h"
#include "input-service/x11/front_hold.h"

namespace backseat::x11 {

// Acts between the creation of a launched app's first windows and their mapping, so that they show
// without the focus and behind the person's. An app can be quicker than that; the seat's guard then
// gives back what it took. Thread-safe.
class LaunchStacking {
 public:
  explicit LaunchStacking(std::unique_ptr<Connection> x);

  using Start = std::function<absl::StatusOr<std::shared_ptr<const Launch>>()>;
  // Calls `start`, and misses no window of what that launches.
  absl::StatusOr<std::shared_ptr<const Launch>> StartBehind(const Start& start);

 private:
  struct Expected {
    std::shared_ptr<const Launch> launch;
    Instant until;
    std::set<xcb_window_t> windows;
  };

  void Handle(const xcb_generic_event_t& event);
  void NoteCreated(xcb_window_t window);
  void NoteMapped(xcb_window_t window);
  void AskForNoFocus(xcb_window_t window) const;

  const std::unique_ptr<Connection> x_;
  FrontHold front_;
  std::mutex mutex_;
  std::vector<Expected> expected_;
  EventReader reader_;
};

}  // namespace backseat::x11

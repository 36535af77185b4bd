#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "coordinator/access/refusal.h"
#include "coordinator/act/action_tools.h"
#include "coordinator/act/follow/trail.h"

namespace backseat {

// A step, and the look that it goes by.
struct BoundStep {
  Lease look;
  // With ids in the place of its locators.
  v1::Action action;
};

// Takes the looks of one batch, wherever its trail leads, and waits for what its steps describe.
class Finder {
 public:
  // Looks are taken with `image`, and their elements keep the ids that they have in `earlier`.
  Finder(const ActionScope& scope, Trail trail, v1::ImageOptions image, std::vector<Lease> earlier);

  Trail& trail() { return trail_; }
  const WindowList& list() const { return list_; }
  // The latest look with a tree at each window.
  const std::vector<Lease>& looks() const { return looks_; }

  // Lists the windows, and moves along the trail. Gives whether the current window is another.
  absl::StatusOr<bool> Update();

  absl::StatusOr<Lease> Look(const v1::Window& window, v1::ObserveMode mode);

  // Where the window differs from the look, carets aside.
  absl::StatusOr<std::vector<ipc::v1::Change>> DrawnSince(const Lease& look);

  // What one try gives. Without a miss it has succeeded.
  struct Try {
    Refusal miss;
    // Waiting would not help.
    bool final = false;
  };
  // Tries, with the trail up to date, until that succeeds, or else gives the last miss.
  Refusal Await(Instant deadline, const std::function<Try()>& attempt);

  // Waits until each locator has one match, which is enabled and stands still. `field` names the
  // step in messages.
  Refusal Locate(const v1::Action& action, const std::string& field, Instant deadline,
                 BoundStep& step);

  // The step before was in `origin`, and `has_changed` says that it has changed the picture.
  Refusal AwaitCondition(const v1::Condition& condition, const std::string& field, Instant deadline,
                         const v1::Window& origin, bool has_changed);

 private:
  // An element's place, and since when it has had that.
  struct Stand {
    std::string handle;
    std::string place;
    Instant since;
    bool has_moved = false;
    // Drawing that may have been its motion was seen.
    bool was_drawn = false;
  };

  Try TryToLocate(const v1::Action& action, const std::string& field, Stand& stand,
                  BoundStep& step);
  bool StandsStill(const Lease& look, const ipc::v1::Node& node, Stand& stand);

  const ActionScope scope_;
  const Clock& clock_ = scope_.tools.clock;
  Trail trail_;
  v1::ImageOptions image_;
  const std::vector<Lease> earlier_;
  std::vector<Lease> looks_;
  WindowList list_;
  Instant last_look_;
};

}  // namespace backseat

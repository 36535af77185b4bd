#pragma once

#include <map>
#include <set>

#include "input-service/focus/seat.h"

namespace backseat {

// Tells a grab of the person's devices that is for a target's menu from any other.
class GrabKeeper {
 public:
  struct Verdict {
    // The target that has, or has just had, the device; or 0.
    uint64_t took_pointer = 0;
    uint64_t took_keyboard = 0;
    // Free these menus of their grabs, and look again.
    std::set<uint64_t> to_free;
  };

  // A grab that is there now, or comes of what the person does now, is none of a target's.
  void NoteBatch(const SeatView& view);
  void NoteGesture();

  // The pointer was grabbed after the last batch began, and not by the person's doing.
  bool IsPointerGrabNew(const SeatView& view) const { return view.pointer_grabbed && !in_doubt_; }

  // `menus` has the target of each open menu.
  Verdict Judge(const SeatView& view, const std::map<uint64_t, uint64_t>& menus);

 private:
  bool in_doubt_ = false;
  // The menus that were last seen open while the person had their devices.
  std::set<uint64_t> harmless_;
  // Those that were so at a gesture. They are left alone, because freeing a menu may close it.
  std::set<uint64_t> spared_;
  // Freeing these did not end the grab that goes on.
  std::set<uint64_t> tried_;
  // What the last verdict that had menus to free would have blamed.
  Verdict suspected_;
};

}  // namespace backseat

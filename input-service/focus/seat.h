#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "common/base/clock.h"
#include "common/model/geometry.h"
#include "common/model/windows.h"

namespace backseat {

// The desktop at one moment, as the person has it.
struct SeatView {
  // Front to back.
  std::vector<WindowFacts> windows;
  // 0 stands for none of the windows.
  uint64_t focused = 0;
  uint64_t under_pointer = 0;
  // The window manager names another window as the active one, or none.
  bool manager_disagrees = false;
  // A window whose keys are trapped has had the focus since the last look, however briefly.
  bool trap_had_focus = false;
  // Some app gets all of the device's events, and not because the person holds a button.
  bool pointer_grabbed = false;
  bool keyboard_grabbed = false;

  // Null if there is none.
  const WindowFacts* Find(uint64_t id) const {
    const auto found = std::ranges::find(windows, id, IdOf);
    return found == windows.end() ? nullptr : &*found;
  }
};

// Something that people do to go to another window.
struct Gesture {
  enum class Kind : uint8_t {
    // On `window`, or on none.
    kClick,
    // A taskbar or a switcher has asked for `window`.
    kPick,
    // A key of the desktop's shortcuts, such as Alt or Super, went down or came up.
    kShortcut,
    // Enter went down, or a script has asked for a window.
    kCommand,
  };

  Kind kind = Kind::kClick;
  uint64_t window = 0;
};

// The person's pointer, keyboard and windows: the guard's seam to the platform. Await and Wake may
// be called at any time, the rest by one thread at a time. A new one undoes what a killed one left
// behind.
class Seat {
 public:
  virtual ~Seat() = default;

  // There is news only while this is on.
  virtual void Listen(bool on) = 0;
  // Listening takes work even while nothing happens, so it is not kept up for long.
  virtual bool Polls() const { return false; }
  virtual bool HasNews() = 0;
  // Returns when there may be more news than at the last HasNews, at Wake, or at the deadline.
  virtual void Await(std::optional<Instant> deadline) = 0;
  virtual void Wake() = 0;
  // Whether Look may give another answer than before the last call.
  virtual bool TakeNews() = 0;
  virtual std::vector<Gesture> TakeGestures() = 0;
  virtual SeatView Look() = 0;

  // Asks for the window to get the focus and the top place.
  virtual void Activate(uint64_t window) = 0;

  // From now on a key of the person's that would go to one of these windows, or to a new one of
  // their apps, waits instead, and so do all keys after it.
  virtual void TrapKeys(const std::set<uint64_t>& windows) = 0;
  // Waiting keys, as of the last TakeNews, go to the window that has the focus now.
  virtual void ReleaseKeys() = 0;

  // The rest is for platforms on which a menu takes the devices from all other apps.

  // From now on the apps of these windows, and no others, grab a stand-in for the person's devices,
  // as far as they can be made to.
  virtual void DivertGrabs(const std::set<uint64_t>& /*windows*/) {}
  // Puts the stand-in's pointer there, or else out of the way.
  virtual void PlaceStandIn(std::optional<DesktopPoint> /*point*/) {}
  // Tries to end the grabs of an open popup without closing it.
  virtual void EndGrabs(uint64_t /*popup*/) {}
  // Puts these popups under a window, and any that an earlier call named back on top.
  virtual void Tuck(const std::set<uint64_t>& /*popups*/, uint64_t /*under*/) {}
};

}  // namespace backseat

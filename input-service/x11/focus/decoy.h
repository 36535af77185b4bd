#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <utility>

#include "common/x11/top_levels.h"
#include "input-service/x11/devices/virtual_seat.h"

namespace backseat::x11 {

// A pointer and keyboard that nothing moves, for menus to grab. Toolkits grab the pair that the
// server names as their client pointer.
class Decoy {
 public:
  // Gives the person's devices back to any app that a killed run left with the decoy. `x` gets an
  // XInput 2 FocusOut whenever an app takes the decoy's focus.
  explicit Decoy(const Connection& x);
  ~Decoy();

  // Gives every app the person's devices back.
  static void TakeFromAll(const Connection& x);
  // Call these before and after the virtual seats are removed.
  static void PrepareRemoval(const Connection& x);
  static void FinishRemoval(const Connection& x);

  // The window where its focus rests. It must stay for as long as the decoy does.
  static bool IsRest(const TopLevel& window);
  // None while there is no decoy.
  xcb_window_t rest() const { return rest_; }

  // Call when another process has used TakeFromAll.
  void NoteTaken() { clients_.clear(); }

  // The X clients of the windows with these ids, and no others, take the decoy for the person's
  // devices.
  void Set(const std::set<uint64_t>& ids, std::span<const TopLevel> windows);

  // Without a point, parks the pointer.
  void Place(std::optional<DesktopPoint> point);

  // An app that takes the focus gives it to the decoy, and the window manager takes that for the
  // person's. This returns the frame that has it, or None.
  xcb_window_t FocusedFrame() const;
  void DropFocus();

 private:
  // With its pid, because the server gives a client's number out again at once.
  using Client = std::pair<uint32_t, int32_t>;

  void Open(bool create);

  const Connection& x_;
  std::unique_ptr<VirtualSeat> seat_;
  // Where the decoy's focus rests, unnoticed by the window manager.
  xcb_window_t rest_ = XCB_NONE;
  // The clients of the last Set, each with whether it gains from the decoy.
  std::map<Client, bool> asked_;
  // Those that have it.
  std::set<Client> clients_;
  std::optional<DesktopPoint> place_;
};

}  // namespace backseat::x11

#pragma once

#include <set>
#include <utility>
#include <vector>

#include "common/x11/connection.h"
#include "input-service/focus/seat.h"
#include "input-service/x11/focus/key_trap.h"

namespace backseat::x11 {

// The source of an activation that the person asked for, which window managers obey.
inline constexpr uint32_t kFromPager = 2;

// Reads all events of a connection, and sums up what they say about the person's seat.
class SeatEvents {
 public:
  struct News {
    bool changed = false;
    bool key_trapped = false;
    bool trap_had_focus = false;
    // The watchdog has given back what this process had while it was suspended.
    bool was_relieved = false;
    // This one comes even while nobody listens.
    bool keymap_changed = false;
    // That of a click names a frame.
    std::vector<Gesture> gestures;
  };

  SeatEvents(const Connection& x, KeyTrap& trap);

  void Listen(bool on);
  // Never waits. Callers reset what they have dealt with.
  News& Read();

 private:
  void FindKeys();
  void Handle(const xcb_generic_event_t& event);
  void HandleInput(uint16_t type, uint32_t detail);

  const Connection& x_;
  KeyTrap& trap_;
  const uint8_t xkb_event_;
  std::set<uint32_t> shortcut_keys_;
  std::set<uint32_t> enter_keys_;
  // The window that was last configured, and the one below it.
  std::pair<xcb_window_t, xcb_window_t> last_stacked_;
  News news_;
};

}  // namespace backseat::x11

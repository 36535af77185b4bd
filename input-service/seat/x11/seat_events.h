#pragma once

#include <set>
#include <vector>

#include "common/x11/connection.h"
#include "input-service/seat/seat.h"
#include "input-service/seat/x11/key_trap.h"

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
    // This one comes even while nobody listens.
    bool keymap_changed = false;
    // That of a click names a frame.
    std::vector<Gesture> gestures;
  };

  SeatEvents(const Connection& x, const KeyTrap& trap);

  void Listen(bool on);
  // Never waits. Callers reset what they have dealt with.
  News& Read();

 private:
  void FindShortcutKeys();
  void Handle(const xcb_generic_event_t& event);
  void HandleInput(uint16_t type, uint32_t detail);

  const Connection& x_;
  const KeyTrap& trap_;
  const uint8_t xkb_event_;
  std::set<uint32_t> shortcut_keys_;
  News news_;
};

}  // namespace backseat::x11

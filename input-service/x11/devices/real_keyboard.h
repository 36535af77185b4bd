#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "common/x11/connection.h"
#include "input-service/dispatch/recovery_notes.h"

namespace backseat::x11 {

// The state of the person's keyboard, which foreground events share. Between SetAside and PutBack
// it is just what our events need, whatever the person has locked or holds. Call all under a
// server grab.
class RealKeyboard {
 public:
  RealKeyboard(const Connection& x, RecoveryNotes& notes) : x_(x), notes_(notes) {}

  // Caps Lock and the group do not matter to a click, and so need not change for one.
  void SetAside(bool locks_too);
  void SetState(uint16_t state);
  // The modifier keys of `kept` stay down.
  void PutBack(uint16_t kept);

  // Undoes what a killed run's note tells of, if it is about the keyboard.
  static void Mend(const Connection& x, const Note& note);

 private:
  struct Locks {
    uint8_t modifiers = 0;
    uint8_t group = 0;
    bool operator==(const Locks&) const = default;
  };

  Locks ReadLocks() const;
  void PressModifiers(uint16_t wanted);
  void NoteChanges(uint16_t pressed);

  const Connection& x_;
  RecoveryNotes& notes_;
  // A key for each bit of the state.
  std::array<xcb_keycode_t, 8> modifier_keys_ = {};
  uint16_t pressed_ = 0;
  std::vector<xcb_keycode_t> lifted_;
  // Absent while the locks are left alone.
  std::optional<Locks> persons_;
  Locks ours_;
};

// Whether the real keyboard's keys go to the app of `window`. X does not tell who has grabbed a
// device, so this records whom the server gives the key that `tap` presses and releases. The
// server must not be grabbed.
bool RealKeysReachAppOf(const Connection& x, xcb_window_t window, const std::function<void()>& tap);

}  // namespace backseat::x11

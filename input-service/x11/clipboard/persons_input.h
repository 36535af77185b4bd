#pragma once

#include <optional>
#include <set>
#include <vector>

#include "common/x11/connection.h"
#include "input-service/commands/clipboard_turns.h"

namespace backseat::x11 {

// Tells from the raw events of the person's devices where they work, and whether they copy,
// paste, type or use a menu. Of their keys nothing else is kept. Not thread-safe.
class PersonsInputReader {
 public:
  struct Input {
    PersonsInput kind = PersonsInput::kOtherKey;
    // A window of the app that gets it.
    xcb_window_t window = XCB_NONE;
    xcb_timestamp_t time = 0;
  };

  explicit PersonsInputReader(const Connection& x) : x_(x) {}

  void Listen(bool on);
  // Takes any event of the connection.
  std::optional<Input> Read(const xcb_generic_event_t& event);

 private:
  std::optional<PersonsInput> ReadKeyPress(xcb_keycode_t key);
  // Outermost first.
  std::vector<xcb_window_t> WindowsUnderPointer() const;

  const Connection& x_;
  bool listening_ = false;
  std::set<xcb_keycode_t> controls_down_;
  std::set<xcb_keycode_t> shifts_down_;
  // The last input was typing, or went unheard, so that a space or Enter is taken to press nothing.
  bool is_typing_ = true;
  // How many more keys that pick an item are taken to go to a menu.
  int picks_left_ = 0;
};

}  // namespace backseat::x11

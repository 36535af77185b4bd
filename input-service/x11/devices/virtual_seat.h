#pragma once

#include <memory>
#include <optional>
#include <set>

#include "common/x11/connection.h"

namespace backseat::x11 {

// The server's first pair of master devices, which every real device is attached to.
inline constexpr uint16_t kPersonsPointer = 2;
inline constexpr uint16_t kPersonsKeyboard = 3;

// A second master pointer and keyboard, with a connection whose XTEST requests drive them. The
// keyboard's focus follows the pointer.
//
// The devices stay with the X server until the watchdog removes them, and a later run finds them by
// name: apps crash when devices come and go quickly.
//
// A window manager whose focus follows the pointer takes any pointer for the person's. So between
// bursts this one is only ever in windows of ours, and it enters others unnoticed.
class VirtualSeat {
 public:
  enum class Events : uint8_t {
    // No window manager that works with core events notices these.
    kXInputOnly,
    // For apps that know no XInput 2.
    kCoreToo,
  };

  // The number of the seat that apps are given in place of the person's. Those that deliver input
  // count from 1.
  static constexpr int kDecoy = 0;

  static std::optional<uint16_t> FindDecoyKeyboard(const Connection& x);
  // The master pointer of each seat that the server has.
  static std::set<uint16_t> AllPointers(const Connection& x);
  // The pid of an app that RemoveAll would crash.
  static std::optional<int32_t> FindDependentApp(const Connection& x);
  // No seat may be open, in any process: its events would go out by the person's devices.
  static void RemoveAll(const Connection& x);

  // Null if the server has no such seat, unless `create` is set.
  static absl::StatusOr<std::unique_ptr<VirtualSeat>> Open(Events events, int number, bool create);

  const Connection& x() const { return *x_; }
  uint16_t pointer() const { return pointer_; }
  uint16_t keyboard() const { return keyboard_; }

  void MoveTo(xcb_point_t point);
  // Takes the pointer to a corner, where it is in nobody's window and cannot be seen.
  void Park();
  // The same at any point, which then takes no clicks.
  void ParkAt(xcb_point_t point);
  // Parks the pointer without the knowledge of `window`, which it must be in: the app goes on
  // hovering until EndHover.
  void ParkHovering(xcb_window_t window);
  void EndHover();

  // Call when the pointer may be left with an app's cursor. The server draws such a pointer anew
  // only at its next event, so it would go on showing that cursor, and crash once it is freed.
  void Conceal();

  bool IsKeyDown(xcb_keycode_t key) const;
  bool IsButtonDown(uint8_t button) const;

  // An app has grabbed the pointer or the keyboard, as for a menu, and would get all their events.
  bool IsGrabbed() const;

 private:
  VirtualSeat(std::unique_ptr<Connection> x, uint16_t pointer, uint16_t keyboard);

  void SlipInto(xcb_window_t frame, xcb_window_t from, xcb_point_t point);
  void MoveOnto(xcb_window_t window, xcb_point_t point);

  const std::unique_ptr<Connection> x_;
  const uint16_t pointer_;
  const uint16_t keyboard_;
  const xcb_cursor_t blank_;
  xcb_window_t parking_;
  xcb_window_t other_parking_;
  const xcb_window_t never_shown_;
  // The child of the root that the pointer was last moved into.
  xcb_window_t frame_ = XCB_NONE;
  bool hovering_ = false;
};

}  // namespace backseat::x11

#pragma once

#include <map>
#include <vector>

#include "common/x11/connection.h"
#include "input-service/dispatch/recovery_notes.h"

namespace backseat::x11 {

// Holes of one pixel in the input shapes of covering windows, through which a pointer reaches the
// window below. Nothing shows on the screen. Keep the server grabbed for as long as this lives;
// one set at a time may do without.
class InputHoles {
 public:
  InputHoles(const Connection& x, RecoveryNotes& notes) : x_(x), notes_(notes) {}
  InputHoles(const InputHoles&) = delete;
  InputHoles& operator=(const InputHoles&) = delete;
  ~InputHoles();

  // False if `frame`, a child of the root, takes no input at `point` even so.
  bool Open(xcb_window_t frame, xcb_point_t point);

  static bool IsAbout(const Note& note);
  // Closes the holes of a killed run's note, if it is about holes.
  static void Mend(const Connection& x, const Note& note);

 private:
  bool Cut(xcb_window_t cover, xcb_point_t point);

  const Connection& x_;
  RecoveryNotes& notes_;
  // Each holds what a cover's shape was.
  std::vector<Note> covers_;
  std::map<xcb_window_t, xcb_point_t> origins_;
};

}  // namespace backseat::x11

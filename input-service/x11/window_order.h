#pragma once

#include <vector>

#include "input-service/x11/routes/barriers.h"

namespace backseat::x11 {

// Gives the window the focus and the top place. Returns once the window manager has dealt with it.
void Activate(const Connection& x, Barriers& barriers, xcb_window_t window);

// The order of the windows, and which has the focus, as they were when this was made.
class WindowOrder {
 public:
  WindowOrder(const Connection& x, Barriers& barriers);

  // A window that has opened since stays behind the focused one. False if that is still there, and
  // does not get the focus back.
  bool Restore() const;

 private:
  // The managed windows that show, back to front.
  std::vector<xcb_window_t> Stack() const;

  const Connection& x_;
  Barriers& barriers_;
  const std::vector<xcb_window_t> stack_ = Stack();
  xcb_window_t focused_ = XCB_NONE;
};

}  // namespace backseat::x11

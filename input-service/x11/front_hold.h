#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "common/base/clock.h"
#include "common/x11/connection.h"

namespace backseat::x11 {

// Keeps the person's window above all ordinary ones for a moment. Window managers put a new window
// on top even when they give it no focus, and only a higher layer prevents that. Thread-safe.
class FrontHold {
 public:
  // Ends a hold that a killed run left behind.
  explicit FrontHold(const Connection& x);
  FrontHold(const FrontHold&) = delete;
  FrontHold& operator=(const FrontHold&) = delete;
  ~FrontHold();

  // Holds the active window, or goes on holding it, for `time` at most.
  void Hold(Duration time);
  void End();
  // Call when another window may have become active, which must be able to rise.
  void EndUnlessActive();

 private:
  xcb_window_t ActiveWindow() const;
  void SetAbove(xcb_window_t window, bool above) const;
  void Release();

  const Connection& x_;
  std::mutex mutex_;
  std::condition_variable changed_;
  xcb_window_t held_ = XCB_NONE;
  Instant until_;
  bool closing_ = false;
  std::thread timer_;
};

}  // namespace backseat::x11

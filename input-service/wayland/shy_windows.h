#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <thread>

#include "common/base/clock.h"
#include "common/linux/wakeup.h"
#include "common/x11/connection.h"

namespace backseat::wayland {

// The two ways in which an X11 window says that it takes the focus.
struct FocusHints {
  bool input = false;
  bool take_focus = false;
};

// Returns those that the window had.
FocusHints RemoveFocusHints(const x11::Connection& x, xcb_window_t window);
void RestoreFocusHints(const x11::Connection& x, xcb_window_t window, FocusHints hints);

// A key that the compositor has given to Xwayland cannot be passed on to a native window. So the
// windows that an app opens are made to say, for a moment, that they take no focus. Thread-safe.
class ShyWindows {
 public:
  // Reads all events of `x`.
  explicit ShyWindows(std::unique_ptr<x11::Connection> x);

  // From now on that goes for these windows, and for new ones of their apps.
  void Set(const std::set<xcb_window_t>& windows);
  bool IsShy(xcb_window_t window) const;

 private:
  struct Shy {
    FocusHints hints;
    Instant until;
  };

  // The rest need the mutex, but for Run.
  void Run(const std::stop_token& stop);
  void Handle(const xcb_generic_event_t& event);
  void Listen(xcb_window_t window, bool on) const;
  void Hush(xcb_window_t window);
  // Returns when the next is due.
  std::optional<Instant> RestoreUpTo(Instant time);

  const std::unique_ptr<x11::Connection> x_;
  const xcb_atom_t protocols_ = x_->Atom("WM_PROTOCOLS");
  mutable std::mutex mutex_;
  std::set<uint32_t> clients_;
  std::set<xcb_window_t> watched_;
  std::map<xcb_window_t, Shy> shy_;
  Wakeup wakeup_;
  std::jthread thread_;
};

}  // namespace backseat::wayland

#pragma once

#include <map>
#include <memory>
#include <thread>

#include "common/clock.h"
#include "common/x11/top_levels.h"

namespace backseat::x11 {

// Chromium takes real keys from the server's last master keyboard only, so any virtual seat makes
// it deaf to the person. While there is one, this sends each of the person's keys that goes to a
// window of Chromium's there again, as a core event, which it does take.
//
// Of several input services on one display the oldest does this, and the last to stop removes the
// virtual seats. So it must be made before any seat is opened, and outlive them all.
class KeyRelay {
 public:
  // Reads all events of `x`.
  explicit KeyRelay(std::unique_ptr<Connection> x);
  ~KeyRelay();

 private:
  struct Verdict {
    Process process;
    bool deaf = false;
  };

  void Run();
  void HandleInput(const xcb_generic_event_t& event);
  void FindDeafWindows();
  bool IsDeaf(const TopLevel& window) const;

  const std::unique_ptr<Connection> x_;
  // Tells other runs of this one.
  const xcb_window_t marker_;
  // The rest is the thread's, until it has ended.
  bool has_seats_ = false;
  Instant devices_changed_;
  // The marker of the older run that relays, or None.
  xcb_window_t elder_ = XCB_NONE;
  std::map<xcb_window_t, Verdict> windows_;
  std::thread thread_;
};

}  // namespace backseat::x11

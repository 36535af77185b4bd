#pragma once

#include <map>

#include "common/base/clock.h"
#include "common/x11/top_levels.h"

namespace backseat::x11 {

// Chromium takes real keys from the server's last master keyboard only, so any virtual seat makes
// it deaf to the person. While there is one, this sends each of the person's keys that goes to a
// window of Chromium's there again, as a core event, which it does take.
class KeyRelay {
 public:
  // `x` must hear of changes to the root's children and properties.
  explicit KeyRelay(const Connection& x);

  // Takes every event of `x`. The caller flushes.
  void Handle(const xcb_generic_event_t& event);

  bool has_seats() const { return has_seats_; }
  // When a device last came or went, or else when this was made.
  Instant devices_changed() const { return devices_changed_; }

 private:
  struct Verdict {
    Process process;
    bool deaf = false;
  };

  void HandleInput(const xcb_generic_event_t& event);
  void NoteDevices();
  void FindDeafWindows();
  bool IsDeaf(const TopLevel& window) const;

  const Connection& x_;
  bool has_seats_ = false;
  Instant devices_changed_;
  std::map<xcb_window_t, Verdict> windows_;
};

}  // namespace backseat::x11

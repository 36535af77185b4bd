#pragma once

#include <memory>
#include <optional>

#include "common/base/clock.h"
#include "common/x11/events.h"
#include "common/x11/top_levels.h"

// How input services and their display's watchdog find each other. All of it is on the X server.
namespace backseat::x11 {

inline constexpr const char* kWatchdogName = "backseat-watchdog";
// The watchdog's window owns this selection.
inline constexpr const char* kWatchdogSelection = "_BACKSEAT_WATCHDOG";
// Each service has a marker: a window with this property, the path of its recovery notes.
inline constexpr const char* kNotesProperty = "_BACKSEAT_NOTES";
// The types of the messages that say that a marker has come, and that one has gone on purpose.
inline constexpr const char* kServiceStarted = "_BACKSEAT_STARTED";
inline constexpr const char* kServiceStopped = "_BACKSEAT_STOPPED";

bool IsServiceMarker(const TopLevel& window);
bool IsSuspended(int32_t pid);

// None if there is no watchdog.
xcb_window_t WatchdogWindow(const Connection& x);
// Waits for one that is starting.
absl::Status AwaitWatchdog(const Connection& x);

// Puts this service under its display's watchdog, and starts one whenever there is none. Make it
// before any virtual seat is opened, and let it outlive them all.
class WatchdogLink {
 public:
  // Reads all events of `x`.
  explicit WatchdogLink(std::unique_ptr<Connection> x);
  // The display's last service waits until the watchdog has removed the seats and ended, unless
  // they have to stay for an app.
  ~WatchdogLink();

 private:
  void Summon();

  const std::unique_ptr<Connection> x_;
  const xcb_window_t marker_;
  Instant spawned_;
  std::optional<EventReader> reader_;
};

}  // namespace backseat::x11

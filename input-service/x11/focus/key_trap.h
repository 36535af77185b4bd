#pragma once

#include <memory>
#include <mutex>
#include <set>
#include <span>

#include "common/linux/wakeup.h"
#include "common/x11/connection.h"
#include "common/x11/events.h"
#include "common/x11/top_levels.h"

namespace backseat::x11 {

// From now on a key of the person's that would go to `window` is reported to `x` instead, as an
// XInput 2 press. The server keeps it, and all keys after it, until ReleaseTrappedKeys.
void TrapKeys(const Connection& x, xcb_window_t window);
// Keys that wait go on waiting.
void UntrapKeys(const Connection& x, xcb_window_t window);
// They go to the window that has the focus now.
void ReleaseTrappedKeys(const Connection& x);

// Passive grabs of all keys of the person's keyboard. They do nothing until one of their windows
// has the focus and a key goes down: then the server keeps that key and all later ones until
// Release. Thread-safe.
//
// A new window of a trapped app is added by a thread that does nothing else, since it can have the
// focus in less time than a scan of the desktop takes.
//
// The grabs have a connection of their own, which the watchdog cuts while this process is
// suspended.
class KeyTrap {
 public:
  struct News {
    bool key_trapped = false;
    // The trap is empty now.
    bool was_cut = false;
  };

  // That of a window which the connection of the grabs has made.
  static constexpr const char* kTitle = "Backseat key trap";

  // `x` gets the trapped windows' focus and crossing events. `reader` is signalled when that thread
  // has written to a connection, which can move events into its queue. Reads all events of
  // `listener`.
  KeyTrap(const Connection& x, const Wakeup& reader, std::unique_ptr<Connection> listener);

  // Readable when there may be news. Ask before each wait.
  int fd() const;
  // Never waits.
  News TakeNews();

  // Traps `windows`, and frees the rest of `scanned`: a scan misses a window that is newer than it,
  // or is just being framed. With no `windows` it frees all.
  void Set(const std::set<xcb_window_t>& windows, std::span<const TopLevel> scanned);
  bool Has(xcb_window_t window) const;

  // The keys go to the window that has the focus now.
  void Release();

 private:
  void Handle(const xcb_generic_event_t& event);
  void Add(xcb_window_t window);
  void Connect();

  const Connection& x_;
  const Wakeup& reader_;
  const std::unique_ptr<Connection> listener_;
  mutable std::mutex mutex_;
  // Null until it is needed. Nothing on it waits with Await, which would exit once it is cut.
  std::unique_ptr<Connection> grabs_;
  std::set<xcb_window_t> windows_;
  EventReader listening_;
};

}  // namespace backseat::x11

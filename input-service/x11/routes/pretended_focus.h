#pragma once

#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <thread>

#include "common/x11/events.h"
#include "input-service/x11/routes/app_menus.h"
#include "input-service/x11/routes/barriers.h"
#include "input-service/x11/routes/channel.h"

namespace backseat::x11 {

// Makes the app take `window` for focused. Chromium and Qt would else answer a click by taking
// the real focus. The app must have read this before it reads the click.
void PretendFocus(const Connection& x, xcb_window_t window, const TargetState& state);

// Keeps the person's keys and the agent's apart while an app is told that the agent's window has
// the focus. Thread-safe.
//
// Many apps give keys to whichever of their windows they last saw get the focus. So while the
// person has the real focus in another window of the app, the rival, a key of theirs waits in the
// server until the app has been told the truth. The pretence is renewed for the next burst.
//
// A menu that the agent has opened would take the person's keys too, so their first key closes it.
// Until then the pretence outlasts the batch, since the menu's commands go by it.
class PretendedFocus {
 public:
  // Reads all events of `x`.
  PretendedFocus(std::unique_ptr<Connection> x, Barriers& barriers, PressEscape press_escape);

  // Sent events must go by this, since a burst may hold a grab of the server on it.
  const Connection& x() const { return *x_; }

  // One route's part in it, for one target.
  class Claim {
   public:
    Claim(PretendedFocus& focus, Reader target);
    Claim(const Claim&) = delete;
    Claim& operator=(const Claim&) = delete;
    ~Claim();

    void Pretend(const TargetState& state);
    // Until EndBurst, the app takes the target for focused. After a halt no burst is open.
    std::optional<Halt> BeginBurst(const Burst& burst, const HaltCheck& must_halt);
    void EndBurst();
    // Halts keys once the person has clicked or typed in the target itself, and all input once
    // they have closed its menu.
    std::optional<Halt> CheckAlone(const Burst& burst);

   private:
    friend class PretendedFocus;

    const Connection& x() const { return focus_.x(); }

    PretendedFocus& focus_;
    Reader target_;
    bool has_pretended_ = false;
    bool intruded_ = false;
    bool lost_menu_ = false;
    std::unique_lock<std::mutex> lock_;
    std::optional<ServerGrab> grab_;
  };

 private:
  // What one app has been told.
  struct Pretence {
    xcb_window_t window = XCB_NONE;
    // Set while the person's keys are kept from it.
    xcb_window_t rival = XCB_NONE;
    // The app has seen another of its windows get the focus since.
    bool stale = false;
    // A burst is about to go, so a key that waits goes on waiting until it has.
    bool pinned = false;
    // A step is about to begin, and finds its control meanwhile. Such a key waits for that too.
    std::optional<Instant> reserved_until;
    bool key_waits = false;
    // The target of the last batch, in any toolkit, and where that last pressed a button.
    Reader acted;
    std::optional<DesktopPoint> press;
    // After a batch, until when a menu may yet open from it.
    std::optional<Instant> lingers_until;
    // One has opened from it, and may be open still.
    bool opened_menu = false;
  };

  // The rest need the mutex, but for Handle.
  // The top-level window that has the real focus, if it is of the app of `window`.
  xcb_window_t FocusedWindowOfApp(xcb_window_t window) const;
  xcb_window_t RivalOf(xcb_window_t window) const;
  void Tell(xcb_window_t window, const TargetState& state);
  void SetRival(Pretence& pretence, xcb_window_t rival);
  void Confess(Pretence& pretence);
  bool IsClaimed(const Pretence& pretence) const;
  // Keeps the person's keys from the agent's menu, or confesses if nothing needs the pretence.
  void Review(Pretence& pretence);
  void NotePopup(xcb_window_t popup, Pretence& pretence);
  void RunTimers(const std::stop_token& stop);
  void ListenToPerson();
  void NoteTouch(bool click);
  void Handle(const xcb_generic_event_t& event);

  const std::unique_ptr<Connection> x_;
  Barriers& barriers_;
  const PressEscape press_escape_;
  std::mutex mutex_;
  // By X client.
  std::map<uint32_t, Pretence> apps_;
  std::set<Claim*> claims_;
  bool listening_ = false;
  Instant last_touch_;
  std::condition_variable_any timers_changed_;
  std::jthread timer_;
  EventReader reader_;
};

}  // namespace backseat::x11

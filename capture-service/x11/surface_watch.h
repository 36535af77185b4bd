#pragma once

#include <xcb/damage.h>
#include <xcb/shape.h>

#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <vector>

#include "capture-service/backend.h"
#include "capture-service/x11/marked_copy.h"
#include "capture-service/x11/region.h"
#include "common/base/clock.h"
#include "common/x11/connection.h"
#include "common/x11/events.h"

namespace backseat::capture {

// Keeps every top-level window drawn off screen, follows what is painted in each, and tells the
// listener. It is the only reader of the connection's events. Thread-safe.
//
// The server fills a new off-screen copy with whatever the screen showed there, which is other
// apps' pixels. So a part of a window counts as its own only once it has been painted. The
// server reports only a box around what was painted, so where no background fills a window, its
// pixels are marked as well.
class SurfaceWatch {
 public:
  struct State {
    // The child of the root whose off-screen copy holds the window.
    xcb_window_t frame = XCB_NONE;
    PixelRect whole;
    // Differs after each map and resize.
    uint64_t epoch = 0;
    std::vector<PixelRect> unpainted;
    // Null once nothing in it can be left from the screen.
    std::shared_ptr<const MarkedCopy> marked;
  };

  SurfaceWatch(const x11::Connection& x, ImageReader& reader, ChangeListener& listener);
  SurfaceWatch(const SurfaceWatch&) = delete;
  SurfaceWatch& operator=(const SurfaceWatch&) = delete;

  // Returns once all that happened before the call has been taken in. It also starts to watch
  // `window`, if one is given. The result differs whenever a scan of the windows may.
  uint64_t CatchUp(xcb_window_t window = XCB_NONE);

  std::optional<State> StateOf(xcb_window_t window);
  // Says that no mark of that epoch was found in the window.
  void ForgetMarks(xcb_window_t window, uint64_t epoch);
  // Empty for a display that is not known.
  DesktopRect DisplayBounds(uint64_t id);

  // Tells only of the presses of the person's buttons.
  Presence Presses();

  // Gives a window that was just mapped or resized a moment to draw itself. True if it waited.
  bool AwaitDrawn(xcb_window_t window);

 private:
  struct Surface {
    xcb_window_t frame = XCB_NONE;
    PixelRect whole;
    xcb_damage_damage_t damage = XCB_NONE;
    uint64_t epoch = 0;
    Region unpainted;
    std::shared_ptr<const MarkedCopy> marked;
    // The requests of each marking whose events may be yet to come: its first, and its last.
    std::deque<std::pair<uint32_t, uint32_t>> markings;
    // What happened before this request has been marked already.
    std::optional<uint32_t> marked_at;
    // Its frame's size then.
    PixelRect frame_size;
    // It or its frame, and a kind of shape that this is known to lack.
    std::set<std::pair<xcb_window_t, xcb_shape_kind_t>> unshaped;
    // Events from before this request are about a past that Adopt has already seen the end of.
    std::optional<uint32_t> watched_from;
    // The server reports its own copying as if it were painting: in any number of reports for a
    // new Damage and a resize, and in at most one for a map, a move and a restack. To doubt a true
    // report costs only a repaint.
    std::optional<uint32_t> trusted_from;
    std::optional<uint32_t> skip_one_before;
    bool asked_to_repaint = false;
    // Whether it has drawn itself since it was last invalidated, and the times that tell.
    bool drawn = false;
    Duration quiet{};
    Instant invalidated_at;
    Instant painted_at;
  };

  enum class Content : uint8_t { kOwnWhereVisible, kUnknown };

  // These need the mutex.
  void Handle(const xcb_generic_event_t& event);
  void Adopt(xcb_window_t window, Content content);
  void Drop(xcb_window_t window);
  void Invalidate(Surface& surface);
  // After something that may have brought the screen's pixels in, at the request `since`. True if
  // the app was asked to repaint.
  bool MarkInherited(xcb_window_t window, Surface& surface, uint32_t since);
  void OnShape(const xcb_shape_notify_event_t& event, uint32_t sequence);
  void OnDamage(const xcb_damage_notify_event_t& event, uint32_t sequence);
  void OnConfigure(const xcb_configure_notify_event_t& event, uint32_t sequence);
  void OnReparent(xcb_window_t window);

  const x11::Connection& x_;
  ImageReader& reader_;
  ChangeListener& listener_;
  const uint8_t damage_event_;
  const uint8_t screen_change_event_;
  const uint8_t shape_event_;
  const xcb_atom_t user_time_;
  // Receives the messages that CatchUp sends through the server.
  const xcb_window_t mailbox_;

  std::mutex mutex_;
  std::condition_variable progressed_;
  std::map<xcb_window_t, Surface> surfaces_;
  std::vector<v1::Display> displays_;
  Presence presses_;
  uint64_t epochs_ = 0;
  uint64_t layout_version_ = 0;
  uint32_t messages_sent_ = 0;
  uint32_t messages_received_ = 0;
  std::optional<x11::EventReader> events_;
};

}  // namespace backseat::capture

#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <utility>

#include "common/base/clock.h"
#include "input-service/x11/clipboard/selection_content.h"

namespace backseat::x11 {

// None if nobody has it.
xcb_window_t OwnerOf(const Connection& x, xcb_atom_t selection);

// Asks for the news of the window's properties and of its end. False if that is past.
bool WatchWindow(const Connection& x, xcb_window_t window);

// Whether this owner still answers for its content after losing the clipboard to a claim of the
// same time as its own. Those of GTK, Tk and Firefox forget it.
bool OutlastsLoss(const Connection& x, xcb_window_t owner);
// Qt hangs if a request of its own is passed on to it, and makes none while it seems to be the
// owner. So its window is named in the claim, and the server sends all requests to us all the same.
bool StaysNamedOwner(const Connection& x, xcb_window_t source);
// Of the last claim of the SelectionOwner that has this window.
xcb_timestamp_t TimeOfClaim(const Connection& x, xcb_window_t window);

// Holds the clipboard and gives it to the clients that ask, by ICCCM's protocol. Its user reads the
// connection's events. Not thread-safe.
class SelectionOwner {
 public:
  struct Offer {
    SelectionContent content;
    // Called whenever some of it is sent.
    std::function<void()> on_read = [] {};
    // In place of `content`: a former owner that answers the asker by itself.
    xcb_window_t source = XCB_NONE;
    // The asker learns the formats, so that its Paste is not greyed out, and gets none of them.
    bool is_withheld = false;
  };

  explicit SelectionOwner(const Connection& x);

  // It hears of changes to its properties.
  xcb_window_t window() const { return window_; }

  // The server ignores a claim whose time is before the last one's, or yet to come. `source` is as
  // in the offers that follow.
  bool Claim(xcb_timestamp_t time, xcb_window_t source = XCB_NONE);
  // Call once for each news of a claim, which may name the source.
  bool IsOwnClaim(const xcb_generic_event_t& news, xcb_timestamp_t time);
  void Answer(const xcb_selection_request_event_t& request, const Offer& offer);
  // Sends the next part of a large content, if the event asks for one.
  void Continue(const xcb_property_notify_event_t& change);

 private:
  // Content that is too large for one property, on its way in parts.
  struct Transfer {
    std::shared_ptr<const SelectionData> data;
    size_t sent = 0;
    std::function<void()> on_read;
    Instant last_progress;
  };

  bool ConvertEach(xcb_window_t to, xcb_atom_t property, const Offer& offer);
  bool Convert(xcb_window_t to, xcb_atom_t target, xcb_atom_t property, const Offer& offer);

  const Connection& x_;
  const xcb_window_t window_;
  xcb_timestamp_t owned_since_ = XCB_CURRENT_TIME;
  // The request and time of each claim in a source's name that is yet to be heard of.
  std::set<std::pair<uint32_t, xcb_timestamp_t>> unheard_;
  // By the requestor's window and property.
  std::map<std::pair<xcb_window_t, xcb_atom_t>, Transfer> transfers_;
};

}  // namespace backseat::x11

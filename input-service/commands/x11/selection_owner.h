#pragma once

#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>

#include "common/clock.h"
#include "input-service/commands/x11/selection_content.h"
#include "input-service/x11/event_reader.h"

namespace backseat::x11 {

// Holds the clipboard and gives it to the clients that ask, by ICCCM's protocol. Thread-safe.
class SelectionOwner {
 public:
  explicit SelectionOwner(std::unique_ptr<Connection> x);

  const Connection& x() const { return *x_; }
  // Whoever has it now, or None.
  xcb_window_t CurrentOwner() const;

  // False if another client took the clipboard in the same moment.
  bool Own(SelectionContent content);

  // Gives `lent` to the process `borrower`, and `saved` to everyone else. False, and nothing
  // changes, unless `saved_from` still is the owner.
  bool Lend(SelectionContent lent, int32_t borrower, SelectionContent saved,
            xcb_window_t saved_from);
  // Whether the borrower has asked what there is.
  bool WasAsked();
  // Sends an event of no meaning to the window that last asked.
  void WakeBorrower();
  // When the borrower was last sent some of it.
  std::optional<Instant> LastRead();
  // After `linger`, or a moment after its next read, the borrower gets `saved` too.
  void EndLoan(Duration linger);

 private:
  struct Loan {
    SelectionContent content;
    int32_t borrower = 0;
    std::optional<Instant> last_read;
    std::optional<Instant> lingers_until;
    xcb_window_t asker = XCB_NONE;
  };
  // Content that is too large for one property, on its way in parts.
  struct Transfer {
    std::shared_ptr<const SelectionData> data;
    size_t sent = 0;
    bool lent = false;
    Instant last_progress;
  };

  bool Claim(std::unique_lock<std::mutex>& lock, std::optional<xcb_window_t> only_from);
  void Handle(const xcb_generic_event_t& event);
  void Answer(const xcb_selection_request_event_t& request);
  bool ConvertEach(xcb_window_t to, xcb_atom_t property, bool lent);
  bool Convert(xcb_window_t to, xcb_atom_t target, xcb_atom_t property, bool lent);
  void SendNextPart(xcb_window_t to, xcb_atom_t property);
  void NoteRead(bool lent);

  const std::unique_ptr<Connection> x_;
  const xcb_atom_t clipboard_;
  const xcb_window_t window_;

  std::mutex mutex_;
  std::condition_variable time_told_;
  std::optional<xcb_timestamp_t> server_time_;
  xcb_timestamp_t owned_since_ = XCB_CURRENT_TIME;
  SelectionContent content_;
  std::optional<Loan> loan_;
  // By the requestor's window and property.
  std::map<std::pair<xcb_window_t, xcb_atom_t>, Transfer> transfers_;
  EventReader reader_;
};

}  // namespace backseat::x11

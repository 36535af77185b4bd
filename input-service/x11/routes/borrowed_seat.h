#pragma once

#include <mutex>
#include <optional>
#include <set>
#include <utility>

#include "input-service/x11/routes/barriers.h"
#include "input-service/x11/routes/foreground_channel.h"
#include "input-service/x11/window_order.h"

namespace backseat::x11 {

// Hears the person through the raw events of their devices. Foreground events come from one of
// those too, but only under a grab of the server, when no other client can make any.
class BorrowedSeat final : public SeatLoan {
 public:
  // `target` is None for a display.
  BorrowedSeat(RealSeat& seat, Barriers& barriers, xcb_window_t target);
  BorrowedSeat(const BorrowedSeat&) = delete;
  BorrowedSeat& operator=(const BorrowedSeat&) = delete;
  ~BorrowedSeat() override;

  Duration IdleTime() override;
  void Begin() override;
  bool Touched() override;
  bool End() override;

  // The foreground channel calls these, under its grab of the server.
  void BeginOwnInput();
  void NoteOwnMove(xcb_point_t point);
  void EndOwnInput();

 private:
  struct Touches {
    bool key = false;
    bool click = false;
    bool move = false;

    bool any() const { return key || click || move; }
  };

  void SelectRawEvents(bool on) const;
  // Both need the mutex.
  void ReadEvents();
  // Also hears of a pointer that was warped, which makes no raw event. False if a button is down.
  bool ReadPointer();

  RealSeat& seat_;
  const Connection& x_;
  Barriers& barriers_;
  const xcb_window_t target_;

  std::mutex mutex_;
  Touches touches_;
  Instant idle_since_ = SystemClock().Now();
  bool own_input_ = false;
  xcb_point_t pointer_ = {};
  // Where the pointer may be without the person's doing.
  std::set<std::pair<int16_t, int16_t>> known_places_;
  // Present from the beginning to the end.
  std::optional<WindowOrder> order_;
  xcb_point_t home_ = {};
};

}  // namespace backseat::x11

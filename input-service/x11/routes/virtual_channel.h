#pragma once

#include <optional>
#include <vector>

#include "input-service/x11/devices/virtual_seat_pool.h"
#include "input-service/x11/routes/channel.h"
#include "input-service/x11/routes/input_holes.h"

namespace backseat::x11 {

struct VirtualSeats {
  VirtualSeatPool xinput_only{VirtualSeat::Events::kXInputOnly};
  VirtualSeatPool core_too{VirtualSeat::Events::kCoreToo};
};

// Real events from a virtual seat, whose pointer reaches the covered target through holes. Each
// burst runs under a server grab, so no window can come between.
class VirtualChannel final : public Channel {
 public:
  VirtualChannel(const Connection& x, VirtualSeats& seats, RecoveryNotes& notes, Route route,
                 xcb_window_t target)
      : x_(x), seats_(seats), notes_(notes), route_(route), target_(target) {}

  std::optional<Halt> Vet(const std::function<std::vector<Stroke>()>& strokes,
                          const TargetState& state) override;
  std::optional<Halt> Begin(const Burst& burst, const HaltCheck& must_halt) override;
  void Send(const Stroke& stroke) override;
  void End(std::span<const Stroke> down) override;

 private:
  bool MakesCoreEvents(const TargetState& state) const;
  bool OpenHoles(const Burst& burst);
  // Keys go to the window under the pointer.
  bool OpenHoleForKeys(const TargetState& state);
  void MoveTo(xcb_point_t point);
  void SendKey(const Stroke& stroke);

  const Connection& x_;
  VirtualSeats& seats_;
  RecoveryNotes& notes_;
  const Route route_;
  const xcb_window_t target_;

  // Kept between bursts while anything is down.
  VirtualSeatPool::Turn seat_;
  std::optional<ServerGrab> grab_;
  std::optional<InputHoles> holes_;
  // Absent while the pointer is parked.
  std::optional<xcb_point_t> pointer_;
  xcb_point_t point_for_keys_ = {};
  // The window in which the burst has just moved the pointer, and done nothing since.
  xcb_window_t hovered_ = XCB_NONE;
  uint16_t locked_ = 0;
  std::vector<xcb_keycode_t> modifier_keys_down_;
};

}  // namespace backseat::x11

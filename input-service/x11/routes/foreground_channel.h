#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "common/linux/saver_services.h"
#include "input-service/x11/devices/real_keyboard.h"
#include "input-service/x11/routes/barriers.h"
#include "input-service/x11/routes/channel.h"

namespace backseat::x11 {

class BorrowedSeat;

// The person's pointer and keyboard.
struct RealSeat {
  // Its own, since a server grab is the whole connection's.
  std::unique_ptr<Connection> x;
  xcb_window_t never_shown = XCB_NONE;
  SaverServices savers;
  // Also guards the rest.
  std::mutex turn;
  // Set while the person is watched. It then reads the connection's events.
  BorrowedSeat* loan = nullptr;
  // When a loan last ended with nothing touched.
  Instant given_back;
};

// Real events from the person's own devices. Each burst runs under a server grab, after a check
// that it will reach the target, so it can land nowhere else.
class ForegroundChannel final : public Channel {
 public:
  // `target` is None for a display.
  ForegroundChannel(const Connection& x, RealSeat& seat, Barriers& barriers, RecoveryNotes& notes,
                    xcb_window_t target)
      : x_(x), seat_(seat), barriers_(barriers), target_(target), keyboard_(*seat.x, notes) {}

  std::optional<Halt> Vet(const std::function<std::vector<Stroke>()>& strokes,
                          const TargetState& state) override;
  void Prepare(const TargetState& state) override;
  void PrepareKeys() override;
  std::optional<Halt> Begin(const Burst& burst, const HaltCheck& must_halt) override;
  void Send(const Stroke& stroke) override;
  void End(std::span<const Stroke> down) override;

 private:
  void MoveTo(xcb_point_t point);
  void Seize();
  void LetGo();
  std::optional<Halt> CheckNotLocked(const Connection& x) const;
  bool HasOwnGrab();
  std::optional<Halt> CheckKeysReach(const Burst& burst, bool own_grab) const;
  // Halts if the person has taken a button out of their mapping.
  std::optional<Halt> MapButtons(const Burst& burst);
  std::optional<Halt> CheckPointerReaches(const Burst& burst) const;

  const Connection& x_;
  RealSeat& seat_;
  Barriers& barriers_;
  const xcb_window_t target_;
  RealKeyboard keyboard_;
  // For each button, the one that the person's mapping turns into it.
  std::map<uint8_t, uint8_t> buttons_;
  // If set, a move first goes one pixel short, on the side of this column.
  std::optional<double> approaches_from_;
  // The modifiers that stay down between bursts, while anything else does.
  uint16_t resting_state_ = 0;

  std::unique_lock<std::mutex> turn_;
  std::optional<ServerGrab> grab_;
  // Where this burst has put the pointer. Between bursts the person may move it.
  std::optional<xcb_point_t> pointer_;
};

}  // namespace backseat::x11

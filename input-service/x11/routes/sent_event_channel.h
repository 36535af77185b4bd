#pragma once

#include "input-service/x11/routes/barriers.h"
#include "input-service/x11/routes/channel.h"

namespace backseat::x11 {

// Core events by SendEvent. They go to the app alone, and carry none of the person's state.
class SentEventChannel final : public Channel {
 public:
  SentEventChannel(const Connection& x, const Barriers& barriers, xcb_window_t target)
      : x_(x), barriers_(barriers), target_(target) {}

  std::optional<Halt> Vet(const std::function<std::vector<Stroke>()>& strokes,
                          const TargetState& state) override;
  std::optional<Halt> Begin(const Burst& burst, const HaltCheck& must_halt) override;
  void Send(const Stroke& stroke) override;
  void End(std::span<const Stroke> down) override;

 private:
  struct Receiver {
    xcb_window_t window = XCB_NONE;
    xcb_point_t origin = {};
  };

  Receiver ReceiverOf(xcb_window_t window, xcb_point_t point) const;
  // For a toolkit that follows these keys themselves.
  void PressModifiers(uint16_t wanted);
  // For a toolkit that goes by this. Without `modifiers` it is told the truth again.
  void TellXkbState(std::optional<uint16_t> modifiers);
  void Approach(const Stroke& stroke);
  void Cross(uint8_t type, const Stroke& stroke);
  void Post(const Receiver& to, const Stroke& stroke, xcb_point_t point, uint16_t state);

  const Connection& x_;
  const Barriers& barriers_;
  const xcb_window_t target_;
  X11Quirks quirks_;
  // The modifiers whose keys the app has seen go down.
  uint16_t modifiers_ = 0;
  std::optional<uint16_t> xkb_modifiers_;
  // The toolkit makes one event of quick notches, and scrolls a page at most for it. They stay
  // apart if every other one comes with Num Lock.
  bool merges_notches_ = false;
  uint16_t wheel_lock_ = XCB_MOD_MASK_2;
  // Where the pointer is, as far as the app knows.
  Receiver entered_;
  xcb_window_t entered_top_level_ = XCB_NONE;
  xcb_point_t point_ = {};
  Receiver keys_;
  // A bit for each button that is down, by its number.
  uint32_t buttons_ = 0;
  xcb_timestamp_t last_press_ = 0;
};

}  // namespace backseat::x11

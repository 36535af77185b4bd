#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "backseat/ipc/v1/input.pb.h"
#include "input-service/elements/elements.h"
#include "input-service/event.h"
#include "input-service/halt_check.h"
#include "input-service/window_system.h"

namespace backseat {

// Follows where the keys of one batch go, and halts them once that is another place than was meant.
class KeyPlace {
 public:
  // All outlive this.
  KeyPlace(const ipc::v1::DispatchRequest& request, WindowSystem& system, Elements& elements,
           const HaltCheck& must_halt)
      : request_(request), system_(system), elements_(elements), must_halt_(must_halt) {}

  // Before each of the batch's own actions that goes into the window.
  std::optional<Halt> BeforeStep(const v1::Action& action);

  // The rest is for each run of key events, also those that a paste or a step on an element sends.
  // The app has been made ready, and has read all that came before.
  std::optional<Halt> BeginKeys(const v1::Action& keys);
  // How many of these events may go before the next check. At least one.
  size_t BurstLength(std::span<const Event> rest) const;
  // The app has read the bursts so far.
  std::optional<Halt> BetweenBursts(bool may_have_opened_window);
  // The app has been given time to read them all. Amends what the step says of them.
  void EndKeys(StepOutcome& step);

 private:
  bool on_display() const { return request_.target().has_display(); }
  std::optional<Halt> CheckKeyboardIsWith(uint64_t window);

  const ipc::v1::DispatchRequest& request_;
  WindowSystem& system_;
  Elements& elements_;
  const HaltCheck& must_halt_;
  bool focus_may_have_moved_ = false;
  // On a display, the window that had the keyboard when the keys began.
  uint64_t keyboard_window_ = 0;
};

}  // namespace backseat

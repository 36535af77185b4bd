#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "backseat/ipc/v1/input.pb.h"
#include "input-service/dispatch/keys/control_follower.h"
#include "input-service/dispatch/window_system.h"
#include "input-service/elements/elements.h"
#include "input-service/step.h"

namespace backseat {

// Follows where the keys of one batch go, and halts them once that is another place than was meant.
class KeyPlace {
 public:
  // All outlive this.
  KeyPlace(const ipc::v1::Batch& request, WindowSystem& system, Elements& elements,
           const HaltCheck& must_halt);

  // Before each of the batch's own actions that goes into the window.
  std::optional<Halt> BeforeStep(const v1::Action& action);

  // The rest is for each run of key events, also those that a paste or a step on an element sends.
  // The app has been made ready, and has read all that came before.
  std::optional<Halt> BeginKeys(const v1::Action& keys, PressDelete press_delete);
  // How many of these events may go before the next check. At least one. They are taken as sent,
  // but for those that the next call is offered again.
  size_t BurstLength(std::span<const Event> rest);
  // The app has read the bursts so far.
  std::optional<Halt> BetweenBursts(bool may_have_opened_window);
  // The app has been given time to read them all. Amends what the step says of them.
  void EndKeys(StepOutcome& step);

 private:
  bool on_display() const { return request_.target().has_display(); }
  // The keys are the action itself, and no means of a step on an element.
  bool is_own_step() const;
  Awaited AwaitedAfter(const v1::Action& action) const;
  // The person works in another window of an app that has one focus for all of them.
  bool IsShared();
  std::optional<Halt> CheckFollowable();
  std::optional<Halt> FindControl(const v1::Action& keys);
  std::optional<Halt> CheckFitForSecret();
  std::optional<Halt> CheckWindows();
  std::optional<Halt> CheckKeyboardIsWith(uint64_t window);
  bool HasTimeForWords() const;

  const ipc::v1::Batch& request_;
  WindowSystem& system_;
  Elements& elements_;
  const HaltCheck& must_halt_;
  ControlFollower control_;

  // The batch's present action, and the latest before it that may have moved the focus.
  const v1::Action* step_ = nullptr;
  const v1::Action* mover_ = nullptr;
  // Keys of this batch have settled which control is meant.
  bool has_typed_ = false;
  // The app's other windows, as they were before the steps that lead up to the keys.
  std::optional<std::vector<uint64_t>> known_windows_;
  // On a display, the window that had the keyboard when the keys began.
  uint64_t keyboard_window_ = 0;

  // One for each key of the present text, and none for other keys.
  std::u32string text_;
  size_t sent_ = 0;
  std::span<const Event> last_burst_;
  // Of the whole batch: the time that its earlier keys took, the time that checks took, and how
  // many characters there were.
  Duration typing_time_ = {};
  Duration checking_time_ = {};
  int64_t characters_ = 0;
  Instant began_;
};

}  // namespace backseat

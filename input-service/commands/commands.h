#pragma once

#include "backseat/ipc/v1/input.pb.h"
#include "input-service/commands/clipboard_rules.h"
#include "input-service/elements/elements.h"
#include "input-service/step.h"

namespace backseat {

// The actions that go to the desktop rather than into a window: those for which IsCommand is true.
// Thread-safe.
class Commands {
 public:
  virtual ~Commands() = default;

  // Runs the action of `request` that has this index, and reads its effect back.
  virtual StepOutcome Perform(const ipc::v1::Batch& request, int index, StepContext& context) = 0;

  // Call just before any step. Keeps the person's clipboard and selection from it, or halts.
  virtual std::optional<Halt> ShieldClipboard(const ipc::v1::Batch& /*request*/,
                                              const v1::Action& /*action*/,
                                              const KeyContext& /*context*/,
                                              const HaltCheck& /*must_halt*/) {
    return std::nullopt;
  }
  // Call just before its first event, if it has any.
  virtual std::optional<Halt> StartEvents(const ipc::v1::Batch& /*request*/) {
    return std::nullopt;
  }
  // Call after it, also if it was halted.
  virtual void EndStep(const ipc::v1::Batch& /*request*/, StepEnd /*end*/) {}
};

}  // namespace backseat

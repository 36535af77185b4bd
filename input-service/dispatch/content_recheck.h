#pragma once

#include <functional>
#include <optional>

#include "backseat/ipc/v1/input.pb.h"
#include "input-service/step.h"

namespace backseat {

// Puts a question to the content guard, and waits for its answer.
using AskGuard = std::function<std::optional<Halt>(const ipc::v1::GuardQuestion&)>;

// Keeps one batch's guarded step from beginning on an old word of the content guard. Each method
// that returns a Halt may ask the guard again, and does nothing during any other step.
class ContentRecheck {
 public:
  // All outlive this.
  ContentRecheck(const ipc::v1::Batch& request, const Clock& clock, const AskGuard& ask);

  void EnterStep(int index);
  // When nothing is left to wait for but the app. `waited` is for the seat or between clicks.
  std::optional<Halt> BeforeFocus(bool waited);
  // When the app has read of its focus, and the step's input is next.
  std::optional<Halt> AfterFocus();
  // The step has pressed or typed.
  void Close() { open_ = false; }

 private:
  std::optional<Halt> AskIfOlderThan(Duration age);

  const ipc::v1::Batch& request_;
  const Clock& clock_;
  const AskGuard& ask_;
  bool open_ = false;
  Instant checked_;
  ipc::v1::GuardQuestion question_;
};

}  // namespace backseat

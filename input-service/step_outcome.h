#pragma once

#include <optional>
#include <string>

#include "backseat/v1/result.pb.h"

namespace backseat {

// Why a batch cannot go on.
struct Halt {
  v1::Reason reason = v1::REASON_UNSPECIFIED;
  // The cause and the cure. Never quotes typed text.
  std::string message;
};

// Whether a step put anything in the app's way.
enum class Sent { kNothing, kSomething, kPerhaps };

// What became of one action.
struct StepOutcome {
  Sent sent = Sent::kNothing;
  v1::StepResult result;
  // Set unless the step was carried out in full.
  std::optional<Halt> halt;
  // The app was still to read its events at the end.
  bool unread = false;
};

}  // namespace backseat

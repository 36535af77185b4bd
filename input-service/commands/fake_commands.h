#pragma once

#include "input-service/commands/commands.h"

namespace backseat {

// Answers every command with `outcome`.
class FakeCommands final : public Commands {
 public:
  StepOutcome outcome;

  StepOutcome Perform(const ipc::v1::Batch& /*request*/, int /*index*/,
                      StepContext& /*context*/) override {
    return outcome;
  }
};

}  // namespace backseat

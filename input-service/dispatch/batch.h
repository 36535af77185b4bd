#pragma once

#include <functional>

#include "backseat/ipc/v1/input.pb.h"
#include "input-service/commands/commands.h"
#include "input-service/dispatch/click_spacing.h"
#include "input-service/dispatch/content_recheck.h"
#include "input-service/dispatch/held_input.h"
#include "input-service/dispatch/seat_turn.h"
#include "input-service/dispatch/window_system.h"
#include "input-service/elements/elements.h"

namespace backseat {

// What one batch works with.
struct BatchTools {
  WindowSystem& system;
  Elements& elements;
  Commands& commands;
  HeldInput& held_input;
  SeatTurn& seat;
  const SeatListener& listener;
  ClickSpacing& clicks;
  const HaltCheck& must_halt;
  // Lets up what other leases hold in the batch's way. That is input, so it is called only when the
  // batch's own is about to go.
  std::function<void()> clear_the_way;
  // Needed only if a step is guarded.
  AskGuard ask_guard = nullptr;
};

// Runs the actions of `request`, and tells truly what became of them. All that can be known
// beforehand is checked for the whole batch before the first event. What is down at the end stays
// with the hand.
ipc::v1::BatchReport RunBatch(const ipc::v1::Batch& request, const BatchTools& tools);

// The report of a batch that sent nothing.
ipc::v1::BatchReport Refusal(const Halt& halt);

}  // namespace backseat

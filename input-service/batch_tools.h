#pragma once

#include <functional>

#include "input-service/click_spacing.h"
#include "input-service/commands/commands.h"
#include "input-service/elements/elements.h"
#include "input-service/guard_gate.h"
#include "input-service/hand.h"
#include "input-service/seat_turn.h"
#include "input-service/window_system.h"

namespace backseat {

// What one batch works with.
struct BatchTools {
  WindowSystem& system;
  Elements& elements;
  Commands& commands;
  Hand& hand;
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

}  // namespace backseat

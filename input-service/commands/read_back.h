#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <vector>

#include "input-service/commands/window_control.h"
#include "input-service/step.h"

// What the commands share: asking, and then looking for the effect.
namespace backseat {

// The step that a platform's answer to a command makes.
inline StepOutcome Asked(const char* route, std::optional<Halt> halt) {
  StepOutcome step;
  step.result.set_route(route);
  if (!halt) {
    step.sent = Sent::kSomething;
    step.result.set_evidence(v1::EVIDENCE_DISPATCHED);
  } else if (halt->reason == v1::REASON_APP_UNRESPONSIVE) {
    step.sent = Sent::kPerhaps;
  }
  step.halt = std::move(halt);
  return step;
}

inline StepOutcome NotAsked(Halt halt) { return {.result = {}, .halt = std::move(halt)}; }

// Asks `done` at least once. A halt only ends the wait, since the command has been given in full.
inline bool AwaitEffect(Duration patience, const HaltCheck& must_halt,
                        const std::function<bool()>& done) {
  const Instant start = SystemClock().Now();
  while (!done()) {
    const Duration waited = SystemClock().Now() - start;
    const Duration pause = std::clamp<Duration>(waited / 4, std::chrono::milliseconds(2),
                                                std::chrono::milliseconds(40));
    if (waited >= patience || SleepUnlessHalted(pause, must_halt)) return false;
  }
  return true;
}

inline bool IsOfProcess(const v1::Window& window, int32_t pid, uint64_t generation) {
  return window.pid() == pid && window.process_generation() == generation;
}

// The frontmost window that shows now and did not `before`, of a process that `counts`; or null.
inline const WindowFacts* FindOpened(const std::vector<WindowFacts>& before,
                                     const std::vector<WindowFacts>& now,
                                     const std::function<bool(int32_t pid)>& counts) {
  const auto found = std::ranges::find_if(now, [&](const WindowFacts& each) {
    const WindowFacts* earlier = FindWindow(before, each.window());
    return each.on_screen() && (earlier == nullptr || !earlier->on_screen()) &&
           counts(each.window().pid());
  });
  return found == now.end() ? nullptr : &*found;
}

}  // namespace backseat

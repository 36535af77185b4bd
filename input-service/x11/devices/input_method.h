#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "common/x11/connection.h"
#include "input-service/dispatch/window_system.h"

namespace backseat::x11 {

// The person's input method, through which an app passes its keys before it acts on them.
struct InputMethod {
  enum class Effect : uint8_t {
    // There is none, or it is set to a plain layout.
    kPasses,
    // It converts the layout's keys, but not a spare key that is bound to a Unicode keysym.
    kPassesSpares,
    // It may convert any key.
    kConverts,
  };

  Effect effect = Effect::kPasses;
  // Those that the keys pass through.
  std::vector<int32_t> processes;
};

// Asks IBus or Fcitx 5. Any other that has registered with the display counts as converting.
InputMethod ActiveInputMethod(const Connection& x);

// An app answers a ping while its keys are still with the input method, and may hand them over one
// at a time. So this calls `await_app` until the input method has slept through a whole call.
AppResponse AwaitInputMethod(const Connection& x, const InputMethod& method, Duration patience,
                             const std::function<AppResponse()>& await_app,
                             const HaltCheck& must_halt);

}  // namespace backseat::x11

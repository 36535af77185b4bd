#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "input-service/dispatch/window_system.h"
#include "input-service/macos/quartz/key_layout.h"
#include "input-service/macos/quartz/quartz_event.h"
#include "input-service/step.h"

namespace backseat::quartz {

// AppKit's controls lose a click that is any quicker.
inline constexpr Duration kPressTime = std::chrono::milliseconds(28);
inline constexpr Duration kClickGap = std::chrono::milliseconds(80);
inline constexpr Duration kEventGap = std::chrono::milliseconds(8);

// Turns events into timed posts. It remembers what is down, so it must see them in order.
class PostPlanner {
 public:
  // `window` is 0 for the real pointer and keyboard, whose events the system routes itself.
  explicit PostPlanner(uint32_t window) : window_(window) {}

  // Empty for a key that cannot be pressed in this layout.
  std::vector<Post> Plan(const Event& event, const TargetState& state, const KeyLayout& layout);

  // What would let up all that is down.
  std::vector<Post> Releases() const;

 private:
  struct Down {
    // Absent for a button.
    std::optional<Key> key;
    Post release;
  };

  Post Pointer(const Event& event, const TargetState& state) const;
  std::vector<Post> PlanButton(const Event& event, const TargetState& state);
  std::vector<Post> PlanKey(const Event& event, const KeyLayout& layout);
  const Down* HeldButton() const;

  uint32_t window_;
  std::vector<Down> down_;
  // The last button to change came up, so that a press now would be the next click.
  bool clicked_ = false;
};

}  // namespace backseat::quartz

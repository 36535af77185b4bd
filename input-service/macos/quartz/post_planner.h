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

// Sets the fields by which a pointer event finds its window in a process.
void Address(Post& post, int32_t pid, int64_t window);

// Turns events into timed posts. It remembers what is down, so it must see them in order.
class PostPlanner {
 public:
  // `pid` and `window` are 0 for the real pointer and keyboard, whose events the system routes
  // itself. Presses are numbered on from the system's own count, as macOS 27 demands.
  PostPlanner(int32_t pid, uint32_t window, uint32_t clicks_so_far = 0)
      : pid_(pid), window_(window), clicks_so_far_(clicks_so_far) {}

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

  // To the window that a held button went down in, or else to the one under the point.
  Post Pointer(const Event& event, const TargetState& state) const;
  std::vector<Post> PlanButton(const Event& event, const TargetState& state);
  std::vector<Post> PlanKey(const Event& event, const KeyLayout& layout);
  const Down* HeldButton() const;

  int32_t pid_;
  uint32_t window_;
  uint32_t clicks_so_far_;
  std::vector<Down> down_;
  // The last button to change came up, so that a press now would be the next click.
  bool clicked_ = false;
};

}  // namespace backseat::quartz

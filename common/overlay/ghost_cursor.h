#pragma once

#include <optional>
#include <span>
#include <vector>

#include "common/base/clock.h"
#include "common/model/geometry.h"

namespace backseat {

// Desktop units from the top left of the window acted on, so that the ghost moves with it. On a
// display, from the desktop's top left.
using GhostPoint = PointIn<struct GhostSpace>;

// Pressed steps in a row are one drag. A click is a pressed step and a released one at one point.
struct GhostStep {
  GhostPoint point;
  bool pressed = false;
};

// The ring that spreads from a press.
struct GhostRipple {
  GhostPoint center;
  // From 0 to 1.
  double progress = 0;

  bool operator==(const GhostRipple&) const = default;
};

// How the ghost looks at one instant.
struct GhostPose {
  GhostPoint tip;
  // 0: there is nothing to draw.
  double opacity = 0;
  bool pressed = false;
  std::vector<GhostRipple> ripples;
  // The latest drag, as far as it has come.
  std::vector<GhostPoint> trail;
  double trail_opacity = 0;

  bool operator==(const GhostPose&) const = default;
};

// The motion of the cursor that shows where an agent points, clicks and drags. Input takes no time
// that an eye could follow, so the ghost acts each batch out, lingers, and fades.
class GhostCursor {
 public:
  // No batch is acted out for longer.
  static constexpr Duration kLongestPlay = std::chrono::milliseconds(1200);
  static constexpr Duration kLinger = std::chrono::seconds(4);
  static constexpr Duration kFade = std::chrono::milliseconds(400);

  // Sets out from where it is, and drops the rest of the previous batch so as not to fall behind.
  void Follow(std::span<const GhostStep> steps, Instant now);

  // The same for v1::PointerStep messages. `window` is Window.bounds, or empty for a display.
  template <typename PointerSteps>
  void Follow(const PointerSteps& steps, const v1::Rect& window, Instant now) {
    std::vector<GhostStep> own;
    own.reserve(steps.size());
    for (const auto& step : steps) {
      own.push_back(
          {{step.point().x() - window.x(), step.point().y() - window.y()}, step.pressed()});
    }
    Follow(own, now);
  }

  GhostPose PoseAt(Instant now) const;
  // When the pose next differs: `now` while it moves, and nothing once it has faded.
  std::optional<Instant> NextChange(Instant now) const;

 private:
  // The ghost reaches the step this many seconds after `start_`.
  struct Arrival {
    GhostStep step;
    double time = 0;
  };

  void AddPresses(double time, GhostPose& pose) const;

  Instant start_;
  double start_opacity_ = 0;
  std::vector<Arrival> arrivals_;
};

}  // namespace backseat

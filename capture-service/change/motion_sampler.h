#pragma once

#include <map>
#include <thread>

#include "capture-service/backend.h"
#include "capture-service/change/change_feed.h"
#include "capture-service/change/fingerprint.h"
#include "capture-service/change/motion_history.h"

namespace backseat::capture {

// Keeps the history on a thread of its own, so that a window's first observation already knows
// what is animating. It goes by pixels, because many apps repaint far more than they change.
class MotionSampler {
 public:
  MotionSampler(FrameSource& frames, ChangeFeed& feed, MotionHistory& history);
  MotionSampler(const MotionSampler&) = delete;
  MotionSampler& operator=(const MotionSampler&) = delete;
  // Closes the feed.
  ~MotionSampler();

 private:
  void Sample(const ChangeFeed::Due& due);

  FrameSource& frames_;
  ChangeFeed& feed_;
  MotionHistory& history_;
  std::map<SurfaceId, Fingerprint> latest_;
  std::thread thread_;
};

}  // namespace backseat::capture

#pragma once

#include <functional>

#include "capture-service/stream/expiring_cache.h"
#include "capture-service/stream/live_view.h"
#include "capture-service/stream/rendition.h"

namespace backseat::capture {

// The calls of capture.proto that wait for something new, on any platform. Thread-safe.
class Streamer {
 public:
  Streamer(const Clock& clock, FrameSource& frames, ChangeSignal& changes)
      : clock_(clock), frames_(frames), changes_(changes) {}

  absl::StatusOr<ipc::v1::NextFrameResponse> NextFrame(const ipc::v1::NextFrameRequest& request,
                                                       const Cancellation& cancellation);
  ipc::v1::AwaitLayoutResponse AwaitLayout(const ipc::v1::AwaitLayoutRequest& request,
                                           const Cancellation& cancellation);

  // Frees the pictures that nobody has come back for. Call it now and then.
  void Sweep();

 private:
  const Clock& clock_;
  FrameSource& frames_;
  ChangeSignal& changes_;
  PngEncoder png_;
  ExpiringCache<LiveView> views_;
  ExpiringCache<Rendition> renditions_;
};

}  // namespace backseat::capture

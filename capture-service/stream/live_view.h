#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "absl/status/statusor.h"
#include "capture-service/backend.h"
#include "capture-service/change/change_feed.h"
#include "common/base/clock.h"

namespace backseat::capture {

// A target with its popups, as one image.
struct Picture {
  ipc::v1::Target target;
  v1::CaptureFrame frame;
  Pixels pixels;
  Instant read_at;
  WallTime wall_time;
  // What to wait on for the next one.
  std::vector<SurfaceId> surfaces;
  uint64_t bookmark = 0;
};

// One target's newest picture. It is read once for each change, however many ask. Thread-safe.
class LiveView {
 public:
  // No platform reports a new title, so even a still target is read this often.
  static constexpr Duration kLongestTrust = std::chrono::seconds(5);

  LiveView(const Clock& clock, FrameSource& frames, ChangeSignal& changes, ipc::v1::Target target)
      : clock_(clock), frames_(frames), changes_(changes), target_(std::move(target)) {}

  // Fails as FrameSource::Read does.
  absl::StatusOr<std::shared_ptr<const Picture>> Newest();

 private:
  bool IsCurrent(const Picture& picture) const;

  const Clock& clock_;
  FrameSource& frames_;
  ChangeSignal& changes_;
  const ipc::v1::Target target_;
  std::mutex mutex_;
  std::shared_ptr<const Picture> newest_;
};

}  // namespace backseat::capture

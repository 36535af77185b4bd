#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "backseat/v1/recording.pb.h"
#include "coordinator/access/caller.h"
#include "coordinator/watch/events/event_hub.h"
#include "coordinator/watch/frames/subscription.h"
#include "coordinator/watch/recordings/video_encoder.h"

namespace backseat {

// Makes one video from a subscription to raw frames, with the ghost cursor drawn in.
class Recorder {
 public:
  struct Ending {
    v1::RecordingState state = v1::RECORDING_STATE_FINISHED;
    std::string message;
    // Look at the target once more, so that the video shows what was done just before.
    bool last_look = false;
  };
  // Asked many times a second, with the length so far.
  using ShouldEnd = std::function<std::optional<Ending>(Duration)>;

  struct Parts {
    Caller caller;
    ipc::v1::Target target;
    Subscription frames;
    UniqueFd file;
    int fps = 0;
    // The video's time 0.
    Instant start;
  };

  // Returns once the encoder has the first picture.
  static absl::StatusOr<std::unique_ptr<Recorder>> Start(const Clock& clock, EventHub& hub,
                                                         Parts parts);

  // Records until `should_end` says so, the target goes or something fails. Closes the file.
  Ending Run(const ShouldEnd& should_end);
  // Once it has run.
  Duration length() const { return IntervalTimes(last_tick_ + 1); }

 private:
  Recorder(const Clock& clock, Parts parts) : clock_(clock), parts_(std::move(parts)) {}

  Duration IntervalTimes(int64_t ticks) const;
  int64_t TickNow() const;
  absl::Status Take(absl::StatusOr<std::optional<v1::Frame>> next);
  absl::Status Write(const ipc::v1::VideoStep& step);
  absl::Status FollowActions();
  absl::Status WriteAt(int64_t tick, bool always);
  std::optional<Ending> Step(const ShouldEnd& should_end);

  const Clock& clock_;
  Parts parts_;
  std::shared_ptr<EventQueue> events_;
  std::unique_ptr<VideoEncoder> encoder_;

  int64_t last_tick_ = 0;
};

}  // namespace backseat

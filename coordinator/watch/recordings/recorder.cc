#include "coordinator/watch/recordings/recorder.h"

#include <algorithm>
#include <thread>

#include "coordinator/watch/events/event_stream.h"
#include "coordinator/watch/frames/frame_stream.h"

namespace backseat {
namespace {

// A still picture is repeated this often, so that a cut file has nearly its true length.
constexpr Duration kRepeatAfter = std::chrono::milliseconds(500);

Recorder::Ending EndingFor(const absl::Status& end) {
  const bool whole = absl::IsNotFound(end) || absl::IsPermissionDenied(end);
  return {whole ? v1::RECORDING_STATE_FINISHED : v1::RECORDING_STATE_INTERRUPTED,
          std::string(end.message())};
}

}  // namespace

absl::StatusOr<std::unique_ptr<Recorder>> Recorder::Start(const Clock& clock, EventHub& hub,
                                                          Parts parts) {
  ASSIGN_OR_RETURN(const std::optional<v1::Frame> first, parts.frames.Next({}));
  if (!first) return absl::InternalError("the subscription has no first frame");
  std::unique_ptr<Recorder> recorder(new Recorder(clock, std::move(parts), *first));
  const Parts& own = recorder->parts_;
  recorder->events_ = hub.Watch([caller = own.caller, target = own.target](const auto& action) {
    return target.has_window() ? SameIdentity(target.window(), action.window())
                               : MayHearOf(caller, action);
  });
  recorder->picture_ = recorder->canvas_.Render({});
  ASSIGN_OR_RETURN(recorder->encoder_, VideoEncoder::Start(own.file.get(), recorder->canvas_.size(),
                                                           own.fps, recorder->picture_));
  return recorder;
}

Duration Recorder::IntervalTimes(int64_t ticks) const {
  return ticks * Duration(std::chrono::seconds(1)) / parts_.fps;
}

int64_t Recorder::TickNow() const {
  return (clock_.Now() - parts_.start) * parts_.fps / std::chrono::seconds(1);
}

absl::Status Recorder::Take(absl::StatusOr<std::optional<v1::Frame>> next) {
  ASSIGN_OR_RETURN(const std::optional<v1::Frame> frame, IfAllowed(parts_.caller, std::move(next)));
  if (frame) {
    canvas_.Apply(*frame);
    repainted_ = true;
  }
  return absl::OkStatus();
}

void Recorder::FollowActions() {
  while (const std::optional<v1::WatchEventsResponse> next = events_->Pop({})) {
    const v1::ActionEvent& action = next->event().action_started();
    if (action.pointer().empty()) continue;
    const v1::Rect origin = parts_.target.has_window() ? action.window().bounds() : v1::Rect();
    ghost_.Follow(action.pointer(), origin, clock_.Now());
  }
}

absl::Status Recorder::WriteAt(int64_t tick) {
  GhostPose pose = ghost_.PoseAt(clock_.Now());
  if (std::exchange(repainted_, false) || pose != pose_) picture_ = canvas_.Render(pose);
  pose_ = std::move(pose);
  last_tick_ = tick;
  return encoder_->Write(tick, picture_);
}

std::optional<Recorder::Ending> Recorder::Step(const ShouldEnd& should_end) {
  const Instant next_tick = parts_.start + IntervalTimes(TickNow() + 1);
  std::this_thread::sleep_for(std::min(next_tick - clock_.Now(), kStreamPatience));
  FollowActions();
  if (std::optional<Ending> ending = should_end(clock_.Now() - parts_.start)) return ending;
  if (const absl::Status taken = Take(parts_.frames.Next({})); !taken.ok()) return EndingFor(taken);

  const int64_t tick = TickNow();
  const bool due = repainted_ || ghost_.PoseAt(clock_.Now()) != pose_ ||
                   IntervalTimes(tick - last_tick_) >= kRepeatAfter;
  if (tick == last_tick_ || !due) return std::nullopt;
  const absl::Status written = WriteAt(tick);
  if (written.ok()) return std::nullopt;
  encoder_.reset();
  return EndingFor(written);
}

Recorder::Ending Recorder::Run(const ShouldEnd& should_end) {
  std::optional<Ending> ending;
  while (!ending) ending = Step(should_end);
  if (encoder_) {
    const int64_t tick = std::max(last_tick_ + 1, TickNow());
    if (ending->last_look) Take(parts_.frames.Now()).IgnoreError();
    absl::Status finished = WriteAt(tick);
    finished.Update(encoder_->Finish());
    if (!finished.ok()) ending = EndingFor(finished);
  }
  parts_.file = UniqueFd();
  return *ending;
}

}  // namespace backseat

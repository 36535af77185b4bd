#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>

#include "absl/status/statusor.h"
#include "backseat/ipc/v1/capture.pb.h"
#include "capture-service/backend.h"
#include "capture-service/change/change_feed.h"
#include "capture-service/change/change_list.h"
#include "capture-service/change/effect_judge.h"
#include "capture-service/change/motion_history.h"
#include "capture-service/image/encoders.h"
#include "capture-service/service/last_look.h"
#include "common/base/clock.h"

namespace backseat::capture {

// Gives the desktop's facts a digest, and keeps them for as long as they hold. Thread-safe.
class FactsCache {
 public:
  explicit FactsCache(WindowSource& windows) : windows_(windows) {}

  using Facts = std::shared_ptr<const ipc::v1::DesktopFacts>;
  // `layout` is what FrameSource::CatchUp has just given. Without it they are read anew.
  absl::StatusOr<Facts> Now(std::optional<uint64_t> layout);

 private:
  WindowSource& windows_;
  std::mutex mutex_;
  std::optional<uint64_t> layout_;
  Facts facts_;
};

// The calls of capture.proto that look at the desktop once, on any platform. Thread-safe.
class Capturer {
 public:
  Capturer(const Clock& clock, WindowSource& windows, FrameSource& frames, ChangeSignal& changes,
           MotionHistory& history)
      : clock_(clock),
        windows_(windows),
        facts_(windows),
        frames_(frames),
        changes_(changes),
        history_(history) {}

  absl::StatusOr<ipc::v1::SurveyResponse> ReadFacts();
  absl::StatusOr<ipc::v1::CaptureResponse> Capture(const ipc::v1::CaptureRequest& request);
  absl::StatusOr<ipc::v1::GuardResponse> Guard(const ipc::v1::GuardRequest& request);
  absl::StatusOr<ipc::v1::SettleResponse> Settle(const ipc::v1::SettleRequest& request,
                                                 const Cancellation& cancellation);

 private:
  absl::StatusOr<Frame> ReadNow(const ipc::v1::Target& target);
  // With nothing stirring.
  absl::StatusOr<Reference> ReferenceAt(const ipc::v1::Target& target, const LastLook::Moment& now);
  absl::StatusOr<std::shared_ptr<const Snapshot>> SnapshotAt(const ipc::v1::Target& target,
                                                             const LastLook::Moment& now);
  // Null if the target must be read whole.
  std::shared_ptr<const LastLook::Look> LookAgain(const ipc::v1::Target& target,
                                                  const LastLook::Moment& now);
  ChangeList ChangesSince(const Reference& observed, const Snapshot& now,
                          const ipc::v1::GuardRequest& request);
  absl::StatusOr<std::shared_ptr<const LastLook::Look>> Draw(ipc::v1::CaptureRequest request,
                                                             const LastLook::Moment& now);

  const Clock& clock_;
  WindowSource& windows_;
  FactsCache facts_;
  FrameSource& frames_;
  ChangeSignal& changes_;
  MotionHistory& history_;
  EffectJudge effects_{history_};
  RecentSnapshots observed_;
  PngEncoder png_;
  LastLook last_{frames_, changes_};
};

}  // namespace backseat::capture

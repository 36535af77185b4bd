#include "coordinator/watch/frames/frame_feed.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "common/base/worker.h"
#include "coordinator/windows/layout_watch.h"

namespace backseat {
namespace {

constexpr Duration kLongPoll = std::chrono::seconds(1);
// How much of a late frame's delay the next may make up. Without it, an app that paints at just
// the asked rate would lose frames.
constexpr Duration kSlack = std::chrono::milliseconds(6);
// Each of these calls has already waited some seconds for the service.
constexpr int kMostLostCalls = 3;

// OK if the target may yet be read again.
absl::Status AwaitReturn(const ipc::v1::Target& target, LayoutWatch& watch,
                         const CallOptions& options) {
  ASSIGN_OR_RETURN(const WindowList list, watch.Next(Caller("", LocalRights()), options));
  if (target.has_window()) {
    if (list.Find(target.window()) != nullptr) return absl::OkStatus();
    return absl::NotFoundError(absl::StrCat("window ", target.window().id(), " has closed"));
  }
  const uint32_t id = target.display().id();
  if (std::ranges::count(list.displays, id, &v1::Display::id) > 0) return absl::OkStatus();
  return absl::NotFoundError(absl::StrCat("display ", id, " was removed"));
}

}  // namespace

FrameFeed::FrameFeed(Services services, SecretCovers& secrets, const Clock& clock,
                     ipc::v1::NextFrameRequest request)
    : services_(services),
      secrets_(secrets),
      clock_(clock),
      request_(std::move(request)),
      pump_([this](const Worker& worker) {
        absl::Status end = Pump(worker);
        const std::scoped_lock lock(mutex_);
        state_.end = std::move(end);
        changed_.notify_all();
      }) {}

FrameFeed::State FrameFeed::Await(uint64_t count, Duration patience,
                                  const Cancellation& cancellation) {
  std::unique_lock lock(mutex_);
  cancellation.Wait(
      changed_, lock, [&] { return state_.count > count || !state_.end.ok(); },
      SystemClock().Now() + patience);
  return state_;
}

absl::Status FrameFeed::Pump(const Worker& worker) {
  *request_.mutable_max_wait() = ToProto(kLongPoll);
  const Duration interval = FromProto(request_.interval());
  LayoutWatch watch(services_.capture);
  Instant due = clock_.Now() + interval;
  int lost_calls = 0;
  while (worker.Sleep(due - clock_.Now())) {
    auto next = secrets_.Sift(
        request_.target(), services_.capture.Call(request_, {.cancellation = worker.dismissal()}));
    absl::Status status = next.status();
    if (absl::IsNotFound(status)) {
      status = AwaitReturn(request_.target(), watch, {.cancellation = worker.dismissal()});
    }
    const bool lost = absl::IsUnavailable(status) || absl::IsDeadlineExceeded(status);
    lost_calls = lost ? lost_calls + 1 : 0;
    if (!status.ok() && !absl::IsAborted(status) && (!lost || lost_calls == kMostLostCalls)) {
      return status;
    }
    if (absl::IsAborted(status)) due = clock_.Now() + interval;
    if (!next.ok() || !next->has_frame()) continue;

    const Instant read_at{Duration(next->version())};
    due = std::max(due, read_at - kSlack) + interval;
    const std::scoped_lock lock(mutex_);
    ++state_.count;
    state_.base = request_.after();
    request_.set_after(next->version());
    state_.newest = std::make_shared<const ipc::v1::NextFrameResponse>(*std::move(next));
    changed_.notify_all();
  }
  return absl::CancelledError("nobody subscribes");
}

}  // namespace backseat

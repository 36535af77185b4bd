#include "coordinator/watch/frames/subscription.h"

#include <utility>

namespace backseat {
namespace {

constexpr int kFetchAttempts = 5;
constexpr Duration kPauseAfterMiss = std::chrono::milliseconds(100);

std::string FeedKey(ipc::v1::NextFrameRequest request) {
  if (request.target().has_window()) {
    v1::Window& window = *request.mutable_target()->mutable_window();
    window.clear_title();
    window.clear_bounds();
  }
  return request.SerializeAsString();
}

}  // namespace

absl::StatusOr<ipc::v1::NextFrameResponse> Subscription::Fetch() const {
  for (int attempt = 1;; ++attempt) {
    auto fetched = secrets_.Sift(request_.target(), services_.capture.Call(request_));
    if (!absl::IsAborted(fetched.status()) || attempt == kFetchAttempts) return fetched;
  }
}

absl::StatusOr<std::optional<v1::Frame>> Subscription::Next(Duration patience,
                                                            const Cancellation& cancellation) {
  if (first_) return std::exchange(first_, std::nullopt);
  const FrameFeed::State state = feed_->Await(seen_, patience, cancellation);
  if (state.count == seen_ || state.newest->version() <= request_.after()) {
    seen_ = state.count;
    RETURN_IF_ERROR(state.end);
    return std::nullopt;
  }

  // The feed's patches do not hold what changed in the frames that this reader missed.
  const bool behind = request_.changes_only() && state.base > request_.after();
  if (behind) RETURN_IF_ERROR(state.end);
  absl::StatusOr<ipc::v1::NextFrameResponse> next = behind ? Fetch() : *state.newest;
  if (!next.ok() || !next->has_frame()) {
    // If this lasts, the feed ends and says why.
    cancellation.Sleep(std::min(patience, kPauseAfterMiss));
    return std::nullopt;
  }
  const uint64_t passed = state.count - std::exchange(seen_, state.count);
  sequence_ += passed;
  request_.set_after(next->version());
  v1::Frame frame = std::move(*next->mutable_frame());
  frame.set_sequence(sequence_);
  frame.set_dropped(passed - 1);
  return frame;
}

size_t Subscription::Await(const Cancellation& cancellation) {
  const FrameFeed::State state = feed_->Await(seen_, std::chrono::hours(1), cancellation);
  // One that has fallen behind gets all that it has missed.
  if (request_.changes_only() && state.base > request_.after())
    return request_.encoding().max_bytes();
  return state.newest ? state.newest->ByteSizeLong() : 0;
}

absl::StatusOr<std::optional<v1::Frame>> Subscription::Now() {
  ASSIGN_OR_RETURN(ipc::v1::NextFrameResponse next, Fetch());
  if (!next.has_frame()) return std::nullopt;
  request_.set_after(next.version());
  return std::move(*next.mutable_frame());
}

absl::StatusOr<Subscription> FrameFeeds::Subscribe(const ipc::v1::NextFrameRequest& request) {
  Subscription subscription(services_, secrets_, request);
  ASSIGN_OR_RETURN(ipc::v1::NextFrameResponse first, subscription.Fetch());
  subscription.request_.set_after(first.version());
  subscription.first_ = std::move(*first.mutable_frame());
  subscription.first_->set_sequence(1);

  // Letting go of a feed may wait for its thread, so that happens outside the lock.
  std::shared_ptr<FrameFeed> existing;
  const std::scoped_lock lock(mutex_);
  std::erase_if(feeds_, [](const auto& each) { return each.second.expired(); });
  std::weak_ptr<FrameFeed>& slot = feeds_[FeedKey(request)];
  existing = slot.lock();
  const FrameFeed::State state = existing ? existing->Await(0, {}) : FrameFeed::State();
  if (existing && state.end.ok()) {
    subscription.feed_ = existing;
    subscription.seen_ = state.count == 0 ? 0 : state.count - 1;
  } else {
    slot = subscription.feed_ =
        std::make_shared<FrameFeed>(services_, secrets_, clock_, subscription.request_);
  }
  return subscription;
}

}  // namespace backseat

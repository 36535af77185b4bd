#include "capture-service/service/capturer.h"

#include <future>

#include "capture-service/change/comparison.h"
#include "capture-service/change/reference.h"
#include "capture-service/image/render.h"
#include "common/base/status_macros.h"
#include "common/crypto/digest.h"
#include "google/protobuf/util/message_differencer.h"

namespace backseat::capture {
namespace {

// However fast an app paints, Settle looks at it no more often than this.
constexpr Duration kShortestLookInterval = std::chrono::milliseconds(8);
// How long the guard waits for an animation to go on, and for its history to tell of a
// frame.
constexpr Duration kLongestPause = std::chrono::milliseconds(700);
constexpr Duration kSamplingTime = std::chrono::milliseconds(40);
constexpr int kReadAttempts = 5;

// When a wait may end, given the pictures that were seen so far.
class SettleProgress {
 public:
  SettleProgress(const ipc::v1::SettleRequest& request, Reference baseline, MotionHistory& history,
                 Instant start)
      : request_(request),
        baseline_(std::move(baseline)),
        comparison_(baseline_, history),
        latest_(baseline_),
        start_(start),
        last_change_(start) {}

  bool changed() const { return changed_; }
  // In any way, excused or not.
  bool differs() const { return differs_; }
  const Reference& baseline() const { return baseline_; }
  const Reference& latest() const { return latest_; }

  // The first picture was the app's last word.
  bool is_final() const { return is_final_; }

  void See(Reference picture, Instant when) {
    const bool is_first = !std::exchange(has_seen_, true);
    differs_ = !baseline_.ShowsSameAs(picture);
    // An excused difference does not replace the picture, so small ones add up.
    if (!comparison_.Changed(latest_, picture)) return;
    changed_ = comparison_.Changed(baseline_, picture);
    is_final_ = is_first && changed_ && request_.drawn();
    latest_ = std::move(picture);
    last_change_ = when;
  }

  Instant QuietAt() const {
    return last_change_ + (is_final_ ? Duration() : FromProto(request_.quiet()));
  }

  Instant EndsAt() const {
    Instant end = std::max(QuietAt(), start_ + FromProto(request_.min_wait()));
    // A flash that leaves all as it was is not the change that the caller waits for.
    if (!changed_) end = std::max(end, start_ + FromProto(request_.change_wait()));
    return std::min(end, start_ + FromProto(request_.max_wait()));
  }

  void DiscountChanges() const { comparison_.Discount(latest_); }

 private:
  const ipc::v1::SettleRequest& request_;
  const Reference baseline_;
  const Comparison comparison_;
  Reference latest_;
  const Instant start_;
  Instant last_change_;
  bool changed_ = false;
  bool differs_ = false;
  bool has_seen_ = false;
  bool is_final_ = false;
};

}  // namespace

absl::StatusOr<FactsCache::Facts> FactsCache::Now(std::optional<uint64_t> layout) {
  if (const std::scoped_lock lock(mutex_); layout && layout == layout_) return facts_;
  ASSIGN_OR_RETURN(ipc::v1::DesktopFacts facts, windows_.ReadFacts());
  facts.set_digest(Sha256Hex(facts.SerializeAsString()));
  const std::scoped_lock lock(mutex_);
  layout_ = layout;
  return facts_ = std::make_shared<const ipc::v1::DesktopFacts>(std::move(facts));
}

absl::StatusOr<Frame> Capturer::ReadNow(const ipc::v1::Target& target) {
  for (int attempt = 1;; ++attempt) {
    absl::StatusOr<Frame> frame = frames_.Read(target, FrameSource::When::kNow);
    if (!absl::IsAborted(frame.status()) || attempt == kReadAttempts) return frame;
  }
}

absl::StatusOr<std::shared_ptr<const LastLook::Look>> Capturer::Draw(
    ipc::v1::CaptureRequest request, const LastLook::Moment& now) {
  request.clear_known_facts();
  request.clear_known_image_tag();
  const ipc::v1::Target& target = request.target();
  if (auto last = last_.Of(target, now);
      last && google::protobuf::util::MessageDifferencer::Equals(last->request, request)) {
    return last;
  }
  std::optional<LastLook::Picture> patched = last_.TakePatched(target, now);
  LastLook::Picture picture;
  const bool is_hashed = patched.has_value();
  if (patched) {
    picture = *std::move(patched);
  } else {
    ASSIGN_OR_RETURN(picture.frame, frames_.Read(target, FrameSource::When::kOnceDrawn));
  }
  std::future<void> summing_up = std::async(std::launch::async, [&] {
    if (!is_hashed) picture.reference = Reference::Of(picture.frame);
    if (observed_.Find(picture.reference)) return;
    observed_.Keep(observed_.Take(picture.frame, picture.reference));
  });
  ASSIGN_OR_RETURN(ipc::v1::CaptureResponse response,
                   Render(picture.frame, request, png_, &picture.row_hashes));
  response.set_image_tag(RandomHex(16));
  summing_up.get();
  auto look = std::make_shared<const LastLook::Look>(
      LastLook::Look{now, target, picture.reference, request, std::move(response)});
  last_.Keep(look, std::move(picture));
  return look;
}

absl::StatusOr<ipc::v1::SurveyResponse> Capturer::ReadFacts() {
  ASSIGN_OR_RETURN(const FactsCache::Facts facts, facts_.Now(std::nullopt));
  ipc::v1::SurveyResponse response;
  *response.mutable_facts() = *facts;
  return response;
}

absl::StatusOr<ipc::v1::CaptureResponse> Capturer::Capture(const ipc::v1::CaptureRequest& request) {
  const LastLook::Moment now = last_.Now();
  ASSIGN_OR_RETURN(const FactsCache::Facts facts, facts_.Now(now.layout));
  ASSIGN_OR_RETURN(const std::shared_ptr<const LastLook::Look> look, Draw(request, now));
  ipc::v1::CaptureResponse response = look->response;
  if (facts->digest() != request.known_facts()) *response.mutable_facts() = *facts;
  if (response.image_tag() == request.known_image_tag()) response.mutable_image()->clear_data();
  Reference reference = look->reference.WithMotion(history_);
  reference.presence = windows_.SensePresence(request.target());
  response.set_reference(reference.Serialize());
  return response;
}

std::shared_ptr<const LastLook::Look> Capturer::LookAgain(const ipc::v1::Target& target,
                                                          const LastLook::Moment& now) {
  if (auto last = last_.Of(target, now)) return last;
  std::optional<LastLook::Picture> patched = last_.TakePatched(target, now);
  if (!patched) return nullptr;
  auto look = std::make_shared<const LastLook::Look>(
      LastLook::Look{now, target, patched->reference, {}, {}});
  last_.Keep(look, *std::move(patched));
  return look;
}

absl::StatusOr<Reference> Capturer::ReferenceAt(const ipc::v1::Target& target,
                                                const LastLook::Moment& now) {
  if (const auto look = LookAgain(target, now)) return look->reference;
  // This is not kept, as the window may have yet to draw itself.
  ASSIGN_OR_RETURN(const Frame frame, ReadNow(target));
  return Reference::Of(frame);
}

absl::StatusOr<std::shared_ptr<const Snapshot>> Capturer::SnapshotAt(const ipc::v1::Target& target,
                                                                     const LastLook::Moment& now) {
  std::shared_ptr<const Snapshot> snapshot;
  const auto take = [&](const LastLook::Picture& kept) {
    snapshot = observed_.Take(kept.frame, kept.reference);
  };
  if (const auto look = LookAgain(target, now)) {
    snapshot = observed_.Find(look->reference);
    if (snapshot || last_.Show(*look, take)) return snapshot;
  }
  ASSIGN_OR_RETURN(const Frame frame, ReadNow(target));
  return observed_.Take(frame, Reference::Of(frame));
}

absl::StatusOr<ipc::v1::GuardResponse> Capturer::Guard(const ipc::v1::GuardRequest& request) {
  const LastLook::Moment moment = last_.Now();
  ASSIGN_OR_RETURN(const FactsCache::Facts facts, facts_.Now(moment.layout));
  ipc::v1::GuardResponse response;
  if (facts->digest() != request.known_facts()) *response.mutable_facts() = *facts;
  if (request.reference().empty() && request.omit_reference()) return response;
  ASSIGN_OR_RETURN(auto now, SnapshotAt(request.target(), moment));
  if (!request.reference().empty()) {
    ASSIGN_OR_RETURN(const Reference observed, Reference::Parse(request.reference()));
    ChangeList list = ChangesSince(observed, *now, request);
    const Instant give_up = clock_.Now() + kLongestPause;
    while (list.undecided && clock_.Now() < give_up &&
           changes_.Await(observed.Surfaces(), moment.bookmark, clock_.Now() + kSamplingTime,
                          give_up, {})) {
      ASSIGN_OR_RETURN(now, SnapshotAt(request.target(), last_.Now()));
      list = ChangesSince(observed, *now, request);
    }
    response.mutable_changes()->Add(list.changes.begin(), list.changes.end());
    if (!list.changes.empty()) Comparison(observed, history_).Discount(now->reference);
  }
  if (!request.omit_reference()) {
    // An action follows, and then a Settle against this reference.
    effects_.NoteStart(now);
    response.set_reference(now->reference.WithMotion(history_).Serialize());
  }
  return response;
}

ChangeList Capturer::ChangesSince(const Reference& observed, const Snapshot& now,
                                  const ipc::v1::GuardRequest& request) {
  if (observed.ShowsSameAs(now.reference)) return ListUnseenChanges(observed, history_);
  Influences influences{windows_.SensePresence(request.target()),
                        effects_.LastPointer(observed.layers.front().surface),
                        {},
                        request.focus_given()};
  for (const v1::Point& point : request.hovered()) {
    influences.agent_moves.push_back(DesktopPoint::From(point));
  }
  return ListChanges(observed, observed_.Find(observed).get(), now, influences, history_);
}

absl::StatusOr<ipc::v1::SettleResponse> Capturer::Settle(const ipc::v1::SettleRequest& request,
                                                         const Cancellation& cancellation) {
  const Instant start = clock_.Now();
  uint64_t bookmark = 0;
  Instant looked_at;
  const auto look = [&]() -> absl::StatusOr<Reference> {
    looked_at = clock_.Now();
    const LastLook::Moment now = last_.Now();
    bookmark = now.bookmark;
    return ReferenceAt(request.target(), now);
  };

  ASSIGN_OR_RETURN(Reference first, look());
  ASSIGN_OR_RETURN(Reference baseline,
                   request.reference().empty() ? first : Reference::Parse(request.reference()));
  SettleProgress progress(request, std::move(baseline), history_, start);
  progress.See(std::move(first), looked_at);

  // The target is known to have looked as it last did until this moment.
  Instant known_until = looked_at;
  while (known_until < progress.EndsAt()) {
    const Instant deadline = progress.EndsAt();
    if (changes_.Await(progress.latest().Surfaces(), bookmark, looked_at + kShortestLookInterval,
                       deadline, cancellation)) {
      ASSIGN_OR_RETURN(Reference picture, look());
      progress.See(std::move(picture), looked_at);
      known_until = looked_at;
    } else {
      known_until = deadline;
    }
    if (cancellation.cancelled()) return absl::CancelledError("the wait was cancelled");
  }

  ipc::v1::SettleResponse response;
  response.set_changed(progress.changed());
  response.set_settled(known_until >= progress.QuietAt());
  response.set_at_once(progress.is_final() && FromProto(request.min_wait()) == Duration::zero());
  if (!request.reference().empty()) {
    EffectJudge::Ending ending{effects_.FindStart(progress.baseline()), {}, response.settled()};
    for (const v1::Point& point : request.hovered()) ending.pointer = DesktopPoint::From(point);
    if (ending.snapshot && progress.differs()) {
      ending.snapshot = SnapshotAt(request.target(), last_.Now()).value_or(nullptr);
    }
    if (ending.snapshot) {
      const bool incidental = effects_.IsIncidental(progress.baseline(), ending);
      response.set_incidental(progress.changed() && incidental);
      // So far, what was typed where a highlight had just faded has passed for an animation.
      response.set_changed(progress.changed() || !incidental);
    }
  }
  if (response.settled()) progress.DiscountChanges();
  return response;
}

}  // namespace backseat::capture

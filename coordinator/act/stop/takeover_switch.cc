#include "coordinator/act/stop/takeover_switch.h"

#include "common/base/error_reason.h"
#include "common/base/status_macros.h"
#include "common/base/utf8.h"
#include "common/crypto/digest.h"
#include "coordinator/access/refusal.h"
#include "spdlog/spdlog.h"

namespace backseat {

std::string TakeoverSwitch::Begin(const std::string& caller) {
  const std::scoped_lock lock(mutex_);
  taken_.Cancel();
  state_.emplace().set_caller(caller);
  *state_->mutable_time() = ToProto(clock_.WallNow());
  leases_.EndAll();
  v1::Event event;
  *event.mutable_taken_over() = *state_;
  events_.Publish(std::move(event));
  spdlog::info("{} took over", Quote(caller));
  return id_ = RandomHex(16);
}

absl::Status TakeoverSwitch::CheckLocked(const std::string& caller, const std::string& id) const {
  if (state_ && state_->caller() == caller && IsSameSecret(id, id_)) return absl::OkStatus();
  return WithReason(absl::FailedPreconditionError(
                        "that takeover has ended, or another has begun; take over again"),
                    "TAKEOVER_ENDED");
}

absl::Status TakeoverSwitch::Check(const std::string& caller, const std::string& id) const {
  const std::scoped_lock lock(mutex_);
  return CheckLocked(caller, id);
}

absl::Status TakeoverSwitch::End(const std::string& caller, const std::string& id) {
  const std::scoped_lock lock(mutex_);
  RETURN_IF_ERROR(CheckLocked(caller, id));
  // What was observed meanwhile may be of the person's work, half done.
  leases_.EndAll();
  state_.reset();
  taken_ = {};
  v1::Event event;
  event.mutable_handed_back()->set_caller(caller);
  events_.Publish(std::move(event));
  spdlog::info("{} handed back", Quote(caller));
  return absl::OkStatus();
}

std::optional<v1::Takeover> TakeoverSwitch::state() const {
  const std::scoped_lock lock(mutex_);
  return state_;
}

Cancellation TakeoverSwitch::Watch() const {
  const std::scoped_lock lock(mutex_);
  return taken_;
}

v1::ActionResult RefuseTakenOver() {
  return Refuse(v1::REASON_TAKEN_OVER,
                "a person has taken the desktop over, and nothing was sent; wait until they hand "
                "it back, and then observe again");
}

void AttributeToTakeover(v1::ActionResult& result) {
  if (result.outcome() == v1::OUTCOME_REFUSED) {
    result.MergeFrom(RefuseTakenOver());
  } else if (result.reason() == v1::REASON_CANCELLED) {
    result.set_reason(v1::REASON_TAKEN_OVER);
    result.set_message(
        "a person took over midway, and the steps tell what was sent; wait until they hand back, "
        "and then observe again");
  }
}

}  // namespace backseat

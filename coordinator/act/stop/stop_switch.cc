#include "coordinator/act/stop/stop_switch.h"

#include <future>

#include "absl/strings/str_cat.h"
#include "common/base/error_reason.h"
#include "common/base/utf8.h"
#include "coordinator/access/refusal.h"
#include "coordinator/act/stop/stop_file.h"
#include "spdlog/spdlog.h"

namespace backseat {
namespace {

v1::Event Stopped(const v1::StopState& stop) {
  v1::Event event;
  *event.mutable_stopped() = stop;
  return event;
}

}  // namespace

StopSwitch::StopSwitch(std::filesystem::path state_dir, ServiceLink& input, LeaseTable& leases,
                       EventHub& events, const Clock& clock)
    : state_dir_(std::move(state_dir)),
      input_(input),
      leases_(leases),
      events_(events),
      clock_(clock),
      state_(ReadStop(state_dir_)) {
  if (!state_) {
    ReserveStop(state_dir_);
    return;
  }
  stored_ = true;
  stopped_.Cancel();
  events_.Publish(Stopped(*state_));
  spdlog::warn("input is still stopped; `backseat resume` lets actions run again");
}

absl::StatusOr<v1::StopState> StopSwitch::Stop(const std::string& caller, const std::string& note) {
  v1::StopState stop = Engage(caller, note);
  // Neither a slow disk nor a frozen service holds the other up.
  std::future<absl::Status> storing = std::async(std::launch::async, [this] { return Store(); });
  const absl::Status halted = input_.RaiseFence();
  const absl::Status stored = storing.get();
  if (!halted.ok()) {
    return WithReason(absl::UnavailableError(absl::StrCat(
                          "actions are refused, but one that was running may not have ended: ",
                          halted.message())),
                      "SERVICE_LOST");
  }
  if (!stored.ok()) {
    return WithReason(absl::UnavailableError(absl::StrCat(
                          "input is stopped, but a restart would end the stop (", stored.message(),
                          "); make the state directory writable, and stop again")),
                      "STORAGE_FULL");
  }
  return stop;
}

v1::StopState StopSwitch::Engage(const std::string& caller, const std::string& note) {
  const std::scoped_lock lock(mutex_);
  if (state_) return *state_;
  stopped_.Cancel();
  state_.emplace().set_caller(caller);
  *state_->mutable_time() = ToProto(clock_.WallNow());
  state_->set_note(note);
  leases_.EndAll();
  events_.Publish(Stopped(*state_));
  spdlog::info("{} stopped input", Quote(caller));
  return *state_;
}

absl::Status StopSwitch::Store() {
  const std::scoped_lock disk(disk_mutex_);
  const std::optional<v1::StopState> stop = state();
  if (!stop || stored_) return absl::OkStatus();
  RETURN_IF_ERROR(WriteStop(state_dir_, *stop));
  stored_ = true;
  return absl::OkStatus();
}

absl::Status StopSwitch::Resume(const std::string& caller) {
  const std::scoped_lock disk(disk_mutex_);
  if (!state()) return absl::OkStatus();
  stored_ = false;
  if (const absl::Status removed = RemoveStop(state_dir_); !removed.ok()) {
    return WithReason(absl::UnavailableError(
                          absl::StrCat("input is still stopped (", removed.message(),
                                       "); make the state directory writable, and resume again")),
                      "STORAGE_FULL");
  }
  const std::scoped_lock lock(mutex_);
  state_.reset();
  stopped_ = {};
  v1::Event event;
  event.mutable_resumed()->set_caller(caller);
  events_.Publish(std::move(event));
  spdlog::info("{} resumed input", Quote(caller));
  return absl::OkStatus();
}

std::optional<v1::StopState> StopSwitch::state() const {
  const std::scoped_lock lock(mutex_);
  return state_;
}

Cancellation StopSwitch::Watch() const {
  const std::scoped_lock lock(mutex_);
  return stopped_;
}

v1::ActionResult RefuseStopped() {
  return Refuse(v1::REASON_STOPPED,
                "input has been stopped, and nothing was sent; do not try again until a person "
                "resumes it. Observing still works");
}

void AttributeToStop(v1::ActionResult& result) {
  const bool fenced =
      result.outcome() == v1::OUTCOME_PARTIAL && result.reason() == v1::REASON_SERVICE_LOST;
  if (result.outcome() == v1::OUTCOME_REFUSED) {
    result.MergeFrom(RefuseStopped());
  } else if (fenced || result.reason() == v1::REASON_CANCELLED) {
    result.set_reason(v1::REASON_STOPPED);
    result.set_message(
        "input was stopped midway, and the steps tell what was sent; do not go on until a person "
        "resumes it. Observing still works");
  }
}

}  // namespace backseat

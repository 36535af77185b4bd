#include "coordinator/act/stop/stop_switch.h"

#include <fcntl.h>

#include <cerrno>
#include <future>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "common/base/error_reason.h"
#include "common/base/utf8.h"
#include "common/os/files.h"
#include "common/os/unique_fd.h"
#include "common/state/state_dir.h"
#include "coordinator/access/refusal.h"
#include "google/protobuf/util/json_util.h"
#include "spdlog/spdlog.h"

namespace backseat {
namespace {

namespace fs = std::filesystem;

constexpr const char* kStopFile = "stop";
// The file's first line. A StopState in JSON follows.
constexpr const char* kStopFormat = "backseat-stop 1\n";
// Enough for the longest name and note with every byte escaped.
constexpr size_t kStopFileBytes = 8192;

fs::path SpareIn(const fs::path& state_dir) {
  return state_dir / state_layout::kRun / "stop-spare";
}

v1::Event Stopped(const v1::StopState& stop) {
  v1::Event event;
  *event.mutable_stopped() = stop;
  return event;
}

}  // namespace

std::optional<v1::StopState> ReadStop(const fs::path& state_dir) {
  const absl::StatusOr<std::string> content = ReadFile(state_dir / kStopFile);
  if (absl::IsNotFound(content.status())) return std::nullopt;
  absl::string_view json = content.ok() ? *content : absl::string_view();
  v1::StopState stop;
  if (!absl::ConsumePrefix(&json, kStopFormat) ||
      !google::protobuf::util::JsonStringToMessage(std::string(json), &stop).ok()) {
    return v1::StopState();
  }
  return stop;
}

void ReserveStop(const fs::path& state_dir) {
  std::error_code error;
  if (fs::file_size(SpareIn(state_dir), error) == kStopFileBytes) return;
  ReplaceFile(SpareIn(state_dir), std::string(kStopFileBytes, ' '), Survives::kProcessCrash)
      .IgnoreError();
}

absl::Status WriteStop(const fs::path& state_dir, const v1::StopState& stop) {
  std::string json;
  static_cast<void>(google::protobuf::util::MessageToJsonString(stop, &json));
  std::string content = kStopFormat + json;
  content.resize(std::max(content.size(), kStopFileBytes - 1), ' ');
  content += '\n';

  // Writing over the spare and renaming it takes no new block and no new inode.
  const fs::path spare = SpareIn(state_dir);
  const UniqueFd file(open(spare.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
  if (!file.valid()) return absl::ErrnoToStatus(errno, "cannot write " + spare.string());
  if (write(file.get(), content.data(), content.size()) != std::ssize(content) ||
      !SyncFile(file.get())) {
    spdlog::warn("the stop is stored without who made it and why");
  }
  const fs::path path = state_dir / kStopFile;
  if (rename(spare.c_str(), path.c_str()) != 0) {
    return absl::ErrnoToStatus(errno, "cannot write " + path.string());
  }
  return SyncDirectory(state_dir);
}

absl::Status RemoveStop(const fs::path& state_dir) {
  const fs::path path = state_dir / kStopFile;
  if (unlink(path.c_str()) != 0 && errno != ENOENT) {
    return absl::ErrnoToStatus(errno, "cannot remove " + path.string());
  }
  ReserveStop(state_dir);
  return SyncDirectory(state_dir);
}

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

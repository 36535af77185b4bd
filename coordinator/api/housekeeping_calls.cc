#include "coordinator/api/housekeeping_calls.h"

#include <unistd.h>

#include <csignal>
#include <thread>

#include "common/base/error_reason.h"
#include "common/base/status_macros.h"
#include "common/os/files.h"
#include "common/state/state_dir.h"
#include "coordinator/act/operation.h"
#include "coordinator/ops/limits.h"

namespace backseat {
namespace {

// Within the minute that clients give a call.
constexpr Duration kPatienceForReset = std::chrono::seconds(45);

uint64_t MostFileBytes(const Caller& caller) {
  return caller.limits().file_bytes == 0 ? limits::kDefaultFileBytes : caller.limits().file_bytes;
}

}  // namespace

absl::StatusOr<v1::StoreSecretResponse> HousekeepingCalls::Serve(
    const Call& /*call*/, const v1::StoreSecretRequest& request) {
  RETURN_IF_ERROR(tools_.secrets.Put(request));
  return v1::StoreSecretResponse();
}

absl::StatusOr<v1::ListSecretsResponse> HousekeepingCalls::Serve(
    const Call& /*call*/, const v1::ListSecretsRequest& /*request*/) const {
  ASSIGN_OR_RETURN(const SecretStore::Secrets secrets, tools_.secrets.Read());
  v1::ListSecretsResponse response;
  for (const auto& [name, stored] : secrets) *response.add_secrets() = stored.secret();
  return response;
}

absl::StatusOr<v1::DeleteSecretResponse> HousekeepingCalls::Serve(
    const Call& /*call*/, const v1::DeleteSecretRequest& request) {
  RETURN_IF_ERROR(tools_.secrets.Remove(request.name()));
  return v1::DeleteSecretResponse();
}

absl::StatusOr<v1::PutFileResponse> HousekeepingCalls::Serve(const Call& call,
                                                             const v1::PutFileRequest& head,
                                                             const ExchangeFolder::Source& rest) {
  RETURN_IF_ERROR(CheckFileSize(head.size_bytes(), MostFileBytes(call.caller)));
  v1::PutFileResponse response;
  const auto commit = [&](const v1::ExchangedFile& file,
                          const ExchangeFolder::Publish& publish) -> absl::Status {
    RETURN_IF_ERROR(call.caller.StillValid());
    *response.mutable_file() = file;
    ASSIGN_OR_RETURN(*response.mutable_receipt(),
                     RunOperation(tools_, call.caller, v1::OPERATION_KIND_PUT_FILE, publish, file));
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(exchange_.Put(head, rest, commit));
  return response;
}

absl::Status HousekeepingCalls::Serve(const Call& call, const v1::FetchFileRequest& request,
                                      const Sink<v1::FetchFileResponse>& sink) {
  const auto begin = [&](const v1::ExchangedFile& file) -> absl::Status {
    v1::FetchFileResponse head;
    *head.mutable_file() = file;
    ASSIGN_OR_RETURN(
        *head.mutable_receipt(),
        RunOperation(tools_, call.caller, v1::OPERATION_KIND_FETCH_FILE, absl::OkStatus, file));
    return sink(head) ? absl::OkStatus()
                      : absl::CancelledError("the call ended before the file began");
  };
  return exchange_.Fetch(request.name(), MostFileBytes(call.caller), begin,
                         [&](absl::string_view piece) {
                           v1::FetchFileResponse next;
                           next.set_data(std::string(piece));
                           return sink(next);
                         });
}

absl::StatusOr<v1::ListFilesResponse> HousekeepingCalls::Serve(
    const Call& /*call*/, const v1::ListFilesRequest& /*request*/) {
  return exchange_.List();
}

absl::StatusOr<v1::DeleteFileResponse> HousekeepingCalls::Serve(
    const Call& call, const v1::DeleteFileRequest& request) {
  RETURN_IF_ERROR(exchange_.CheckPresent(request.name()));
  v1::ExchangedFile file;
  file.set_name(request.name());
  const auto remove = [&] { return exchange_.Remove(file.name()); };
  RETURN_IF_ERROR(
      RunOperation(tools_, call.caller, v1::OPERATION_KIND_DELETE_FILE, remove, file).status());
  return v1::DeleteFileResponse();
}

absl::StatusOr<v1::ResetDesktopResponse> HousekeepingCalls::Serve(
    const Call& call, const v1::ResetDesktopRequest& /*request*/) {
  if (!own_home_) {
    return absl::FailedPreconditionError(
        "this desktop's apps have your own home folder, which is never emptied; start the server "
        "with --headless --own-home");
  }
  const ProcessQueue::Turn alone(tools_.queue, std::nullopt, call.hung_up);
  if (!alone.taken()) return absl::CancelledError("the call ended before the desktop was free");
  if (tools_.stop.state() || tools_.takeover.state()) {
    return WithReason(
        absl::FailedPreconditionError(
            "a person has stopped this desktop or taken it over; wait until they end that"),
        tools_.stop.state() ? "STOPPED" : "TAKEN_OVER");
  }
  v1::ResetDesktopResponse response;
  ASSIGN_OR_RETURN(*response.mutable_receipt(),
                   RunOperation(tools_, call.caller, v1::OPERATION_KIND_RESET_DESKTOP,
                                [this] { return Reset(); }));
  return response;
}

absl::Status HousekeepingCalls::Reset() const {
  tools_.asks.WithdrawAll();
  ASSIGN_OR_RETURN(const auto survey, tools_.services.capture.Call(ipc::v1::SurveyRequest()));
  std::string pids;
  for (const WindowFacts& facts : survey.facts().windows())
    absl::StrAppend(&pids, facts.window().pid(), "\n");
  const std::filesystem::path order = state_dir_ / state_layout::kResetOrder;
  RETURN_IF_ERROR(ReplaceFile(order, pids, Survives::kPowerLoss));
  // It wakes for the news of a child.
  kill(getppid(), SIGCHLD);
  const Instant deadline = SystemClock().Now() + kPatienceForReset;
  const auto is_ready = [&] {
    return absl::IsNotFound(ReadFile(order).status()) && tools_.services.input.RaiseFence().ok() &&
           tools_.observer.capture().ReadFacts().ok();
  };
  bool ready = false;
  while (!(ready = is_ready()) && SystemClock().Now() < deadline) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  tools_.leases.EndAll();
  return ready ? absl::OkStatus()
               : absl::DeadlineExceededError(
                     "the new desktop is not ready yet; see the server's log");
}

}  // namespace backseat

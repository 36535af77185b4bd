#include "coordinator/act/operation.h"

#include "common/base/error_reason.h"
#include "common/base/status_macros.h"
#include "common/crypto/digest.h"
#include "coordinator/access/refusal.h"
#include "coordinator/watch/events/action_events.h"

namespace backseat {

absl::StatusOr<v1::Receipt> RunOperation(const ActionTools& tools, const Caller& caller,
                                         v1::OperationKind kind,
                                         const std::function<absl::Status()>& run,
                                         const v1::ExchangedFile& file) {
  // No Act is a repeat of it.
  Intent intent{{}, RandomHex(32)};
  v1::ActionStatement& statement = intent.statement;
  statement.set_caller(caller.name());
  statement.set_request_id("operation-" + RandomHex(16));
  statement.set_request_hmac(intent.request_hmac);
  *statement.mutable_start_time() = ToProto(tools.clock.WallNow());
  v1::Operation& operation = *statement.mutable_operation();
  operation.set_kind(kind);
  operation.set_file_name(file.name());
  operation.set_size_bytes(file.size_bytes());
  operation.set_sha256(file.sha256());
  const auto unrecorded = [](const absl::Status& cause) {
    return WithReason(absl::ResourceExhaustedError(RefuseUnrecorded(cause).message()),
                      "STORAGE_FULL");
  };
  if (const absl::Status spent = tools.journal.Spend(intent, {}); !spent.ok())
    return unrecorded(spent);

  const absl::Status ran = run();
  v1::ActionResult result;
  result.set_outcome(v1::OUTCOME_COMPLETED);
  if (!ran.ok()) result = Refuse(v1::REASON_ACTION_UNAVAILABLE, std::string(ran.message()));
  if (absl::IsDeadlineExceeded(ran)) result.set_outcome(v1::OUTCOME_UNKNOWN);
  const absl::Status stored = tools.journal.Conclude(intent, nullptr, result);
  RETURN_IF_ERROR(ran);
  if (!stored.ok())
    return absl::UnavailableError("it was done, but the journal could not record that");
  tools.events.Publish(ActionEnded(statement, nullptr, result));
  return result.receipt();
}

}  // namespace backseat

#include "coordinator/access/refusal.h"

#include "absl/strings/str_cat.h"
#include "common/base/error_reason.h"

namespace backseat {
namespace {

int RankOf(v1::Reason reason) {
  if (reason == v1::REASON_STOPPED) return -2;
  return reason == v1::REASON_POLICY_DENIED ? -1 : reason;
}

}  // namespace

v1::ActionResult Refuse(v1::Reason reason, std::string message) {
  v1::ActionResult result;
  result.set_outcome(v1::OUTCOME_REFUSED);
  result.set_reason(reason);
  result.set_message(std::move(message));
  return result;
}

Refusal First(Refusal a, Refusal b) {
  return !a || (b && RankOf(b->reason()) < RankOf(a->reason())) ? std::move(b) : std::move(a);
}

v1::ActionResult RefuseCancelled() {
  return Refuse(v1::REASON_CANCELLED, "it was cancelled before anything was sent");
}

v1::ActionResult RefuseUnrecorded(const absl::Status& error) {
  return Refuse(v1::REASON_STORAGE_FULL,
                absl::StrCat("the journal cannot record the action (", error.message(),
                             "); free some space in the state directory"));
}

v1::ActionResult RefuseForError(const absl::Status& error) {
  const std::string message(error.message());
  if (ReasonOf(error) == "APP_UNRESPONSIVE") return Refuse(v1::REASON_APP_UNRESPONSIVE, message);
  if (absl::IsNotFound(error)) return Refuse(v1::REASON_WINDOW_GONE, message);
  if (absl::IsPermissionDenied(error)) return Refuse(v1::REASON_POLICY_DENIED, message);
  if (absl::IsAborted(error)) return Refuse(v1::REASON_WINDOW_MOVED, message);
  if (absl::IsFailedPrecondition(error)) return Refuse(v1::REASON_PERMISSION_MISSING, message);
  return Refuse(v1::REASON_SERVICE_LOST, message);
}

}  // namespace backseat

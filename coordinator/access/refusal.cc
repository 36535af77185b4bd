#include "coordinator/access/refusal.h"

#include <algorithm>
#include <array>

#include "absl/strings/str_cat.h"
#include "common/base/error_reason.h"

namespace backseat {
namespace {

// Of several reasons to refuse, the first of these is given. docs/reference/api.md promises the
// order.
constexpr std::array kRanking = {v1::REASON_STOPPED,
                                 v1::REASON_TAKEN_OVER,
                                 v1::REASON_POLICY_DENIED,
                                 v1::REASON_LEASE_UNKNOWN,
                                 v1::REASON_LEASE_CONSUMED,
                                 v1::REASON_LEASE_EXPIRED,
                                 v1::REASON_LEASE_SUPERSEDED,
                                 v1::REASON_WINDOW_GONE,
                                 v1::REASON_WINDOW_MOVED,
                                 v1::REASON_CONTENT_CHANGED,
                                 v1::REASON_POINT_OUTSIDE,
                                 v1::REASON_ELEMENT_NOT_OBSERVED,
                                 v1::REASON_ELEMENT_STALE,
                                 v1::REASON_NO_FOCUSED_CONTROL,
                                 v1::REASON_BACKGROUND_UNAVAILABLE,
                                 v1::REASON_PERMISSION_MISSING,
                                 v1::REASON_APP_UNRESPONSIVE,
                                 v1::REASON_SERVICE_LOST,
                                 v1::REASON_CANCELLED,
                                 v1::REASON_FOCUS_CHANGED,
                                 v1::REASON_BLOCKED_BY_DIALOG,
                                 v1::REASON_STORAGE_FULL,
                                 v1::REASON_ACTION_UNAVAILABLE,
                                 v1::REASON_WINDOW_CLAIMED,
                                 v1::REASON_PERSON_ACTIVE,
                                 v1::REASON_NOT_APPLIED,
                                 v1::REASON_ELEMENT_NOT_FOUND,
                                 v1::REASON_ELEMENT_AMBIGUOUS,
                                 v1::REASON_NOT_MET,
                                 v1::REASON_APPROVAL_DENIED,
                                 v1::REASON_APPROVAL_TIMED_OUT,
                                 v1::REASON_APPROVAL_VOID};
static_assert(kRanking.size() == v1::Reason_MAX, "give the new reason its place");

}  // namespace

v1::ActionResult Refuse(v1::Reason reason, std::string message) {
  v1::ActionResult result;
  result.set_outcome(v1::OUTCOME_REFUSED);
  result.set_reason(reason);
  result.set_message(std::move(message));
  return result;
}

bool Outranks(v1::Reason a, v1::Reason b) {
  return std::ranges::find(kRanking, a) < std::ranges::find(kRanking, b);
}

Refusal First(Refusal a, Refusal b) {
  return !a || (b && Outranks(b->reason(), a->reason())) ? std::move(b) : std::move(a);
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

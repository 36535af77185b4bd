#pragma once

#include <optional>
#include <string>

#include "absl/status/status.h"
#include "backseat/v1/desktop.pb.h"

namespace backseat {

// An ActionResult whose outcome is REFUSED; absent when there is nothing against it.
using Refusal = std::optional<v1::ActionResult>;

v1::ActionResult Refuse(v1::Reason reason, std::string message);
bool Outranks(v1::Reason a, v1::Reason b);
// The one that the API puts first.
Refusal First(Refusal a, Refusal b);

v1::ActionResult RefuseCancelled();
// For an intent that the journal could not take.
v1::ActionResult RefuseUnrecorded(const absl::Status& error);
// For a call to a service that failed before anything was sent.
v1::ActionResult RefuseForError(const absl::Status& error);

}  // namespace backseat

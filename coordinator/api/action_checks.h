#pragma once

#include "absl/status/status.h"
#include "backseat/v1/action.pb.h"

namespace backseat {

// INVALID_ARGUMENT that names the field, unless the batch is well formed and
// within the limits. It never quotes typed text.
absl::Status CheckActions(const google::protobuf::RepeatedPtrField<v1::Action>& actions);

}  // namespace backseat

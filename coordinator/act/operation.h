#pragma once

#include <functional>

#include "backseat/v1/statement.pb.h"
#include "coordinator/act/action_tools.h"

namespace backseat {

// Gives an operation its link in the journal's chain. It runs only once its intent is on disk, and
// an error of `run` is stored as a refusal, or if it is DEADLINE_EXCEEDED as unknown.
absl::StatusOr<v1::Receipt> RunOperation(const ActionTools& tools, const Caller& caller,
                                         v1::OperationKind kind,
                                         const std::function<absl::Status()>& run,
                                         const v1::ExchangedFile& file = {});

}  // namespace backseat

#pragma once

#include "backseat/v1/journal.pb.h"
#include "coordinator/access/caller.h"
#include "coordinator/journal/state.h"

namespace backseat {

// Sends the file that docs/reference/secrets-and-files.md describes. Only one that lacks
// nothing gets its seal.
absl::Status ExportRun(const Call& call, const State& state, const Clock& clock,
                       v1::ExportRunRequest selection, const Sink<v1::ExportRunResponse>& sink);

}  // namespace backseat

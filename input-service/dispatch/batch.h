#pragma once

#include "backseat/ipc/v1/input.pb.h"
#include "input-service/dispatch/batch_tools.h"

namespace backseat {

// Runs the actions of `request`, and tells truly what became of them. All that can be known
// beforehand is checked for the whole batch before the first event. What is down at the end stays
// with the hand.
ipc::v1::BatchReport RunBatch(const ipc::v1::Batch& request, const BatchTools& tools);

// The report of a batch that sent nothing.
ipc::v1::BatchReport Refusal(const Halt& halt);

}  // namespace backseat

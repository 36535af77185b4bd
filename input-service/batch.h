#pragma once

#include "backseat/ipc/v1/input.pb.h"
#include "input-service/commands/commands.h"
#include "input-service/elements/elements.h"
#include "input-service/hand.h"

namespace backseat {

// Runs the actions of `request` through `hand`, and tells truly what became of them. All that can
// be known beforehand is checked for the whole batch before the first event. What is down at the
// end stays with `hand`.
ipc::v1::DispatchResponse RunBatch(const ipc::v1::DispatchRequest& request, WindowSystem& system,
                                   Elements& elements, Commands& commands, Hand& hand,
                                   const HaltCheck& must_halt);

// The report of a batch that sent nothing.
ipc::v1::DispatchResponse Refusal(const Halt& halt);

}  // namespace backseat

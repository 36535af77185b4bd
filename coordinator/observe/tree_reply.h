#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "coordinator/leases/lease.h"

namespace backseat {

// An Observation with only the forms of the tree that the options ask for: the
// elements, the text and the diff. `previous` may be null, and otherwise has its detail.
v1::Observation TreeReply(std::span<const ipc::v1::Node> nodes, const ObservationInfo& info,
                          const Lease* previous);

// Drops nodes from the end until their reply takes no more than `budget` bytes.
// True if any had to go.
bool CutToFit(size_t budget, const ObservationInfo& info, const Lease* previous,
              std::vector<ipc::v1::Node>& nodes);

}  // namespace backseat

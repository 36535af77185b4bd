#pragma once

#include <string>

#include "backseat/v1/desktop.pb.h"
#include "coordinator/journal/journal.h"

namespace backseat {

// The record of a request that has its id. What it would type appears only as a
// length and a digest under `secret` that no other step or request shares.
Intent IntentOf(const std::string& caller, const v1::ActRequest& request, const std::string& secret,
                WallTime now);

}  // namespace backseat

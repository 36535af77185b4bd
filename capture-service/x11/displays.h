#pragma once

#include <span>
#include <vector>

#include "backseat/ipc/v1/capture.pb.h"
#include "common/x11/top_levels.h"

namespace backseat::capture {

// RandR's monitors, the main one first. There is always one.
std::vector<v1::Display> ReadDisplays(const x11::Connection& x);

}  // namespace backseat::capture

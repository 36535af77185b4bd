#pragma once

#include <span>
#include <vector>

#include "backseat/ipc/v1/capture.pb.h"
#include "common/x11/top_levels.h"

namespace backseat::capture {

// RandR's monitors, the main one first. There is always one.
std::vector<v1::Display> ReadDisplays(const x11::Connection& x);

// `window` is one of `windows`.
ipc::v1::WindowFacts FactsOf(const x11::TopLevel& window, std::span<const x11::TopLevel> windows,
                             std::span<const v1::Display> displays);

}  // namespace backseat::capture

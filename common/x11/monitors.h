#pragma once

#include <vector>

#include "common/model/geometry.h"
#include "common/x11/connection.h"

namespace backseat::x11 {

// The primary one first; the whole screen if there is none. The connection needs RandR.
std::vector<DesktopRect> MonitorBounds(const Connection& x);

}  // namespace backseat::x11

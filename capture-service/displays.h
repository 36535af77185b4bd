#pragma once

#include <span>

#include "backseat/v1/window.pb.h"
#include "common/geometry.h"

namespace backseat::capture {

// The display that holds most of `bounds`; null if none holds any.
const v1::Display* DisplayHolding(std::span<const v1::Display> displays, const DesktopRect& bounds);

}  // namespace backseat::capture

#pragma once

#include "common/x11/connection.h"
#include "input-service/x11/routes/channel.h"

namespace backseat::x11 {

// Whether a real press would be taken on its way to the app, by the X server itself or by another
// client's grab. Grabs of the core kind count only for a device that makes core events.
bool IsDesktopShortcut(const Connection& x, const Stroke& stroke, bool core_too);

}  // namespace backseat::x11

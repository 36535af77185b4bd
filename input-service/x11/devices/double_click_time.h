#pragma once

#include "common/base/clock.h"
#include "common/x11/connection.h"

namespace backseat::x11 {

// That of the desktop's XSETTINGS, or 0 if it sets none.
Duration DoubleClickSetting(const Connection& x);

}  // namespace backseat::x11

// Which of the two kinds of Linux desktop the environment names.

#pragma once

#include "common/os/backend_choice.h"

namespace backseat::wayland {

// Whether DISPLAY names a Wayland session's server for X11 apps.
bool HasXwayland();

}  // namespace backseat::wayland

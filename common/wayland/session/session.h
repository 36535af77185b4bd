// Which of the two kinds of Linux desktop the environment names.

#pragma once

namespace backseat::wayland {

// Whether DISPLAY names a Wayland session's server for X11 apps.
bool HasXwayland();

// A real X server in DISPLAY wins, as when someone starts Xvfb from a Wayland session.
bool InSession();  // NOLINT(readability-redundant-declaration): the lists of back ends name it too.

}  // namespace backseat::wayland

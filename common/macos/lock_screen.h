#pragma once

namespace backseat::macos {

// Also while another user, or the login window, has the console.
bool ScreenIsLocked();

}  // namespace backseat::macos

#pragma once

#include <memory>

#include "capture-service/macos/screen.h"

namespace backseat::capture {

// Asks for Screen Recording if it is missing, which also lists the service in System Settings. The
// main thread must be in RunBesideMainLoop.
std::unique_ptr<Screen> OpenCaptureKitScreen();

}  // namespace backseat::capture

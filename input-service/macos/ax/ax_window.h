#pragma once

#include <memory>
#include <vector>

#include "input-service/elements/accessibility.h"
#include "input-service/macos/ax/ax_api.h"

namespace backseat::ax {

// What the window server and the app's files say of a window.
struct WindowSetting {
  // As AccessibleWindow::Surfaces.
  std::vector<DesktopRect> surfaces;
  bool chromium = false;
};

absl::StatusOr<std::unique_ptr<AccessibleWindow>> OpenWindow(Api& api, const v1::Window& window,
                                                             WindowSetting setting,
                                                             Instant deadline);

}  // namespace backseat::ax

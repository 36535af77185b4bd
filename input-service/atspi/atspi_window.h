#pragma once

#include <memory>

#include "input-service/atspi/app_directory.h"
#include "input-service/atspi/placement.h"
#include "input-service/elements/accessibility.h"

namespace backseat::atspi {

// Finds the top-level of `app` that is the window, and those that are its popups,
// which may also be among `lately_shown`.
absl::StatusOr<std::unique_ptr<AccessibleWindow>> OpenAtspiWindow(
    std::shared_ptr<App> app, WindowShape shape, const std::vector<BusObject>& lately_shown,
    Instant deadline);

}  // namespace backseat::atspi

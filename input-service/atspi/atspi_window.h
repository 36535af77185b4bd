#pragma once

#include <memory>

#include "input-service/atspi/app_directory.h"
#include "input-service/atspi/describer.h"
#include "input-service/atspi/placement.h"
#include "input-service/elements/accessibility.h"

namespace backseat::atspi {

// Finds the top-level of `app` that is the window, and those that are its popups,
// which may also be among `lately_shown`.
absl::StatusOr<std::unique_ptr<AccessibleWindow>> OpenAtspiWindow(
    std::shared_ptr<App> app, WindowShape shape, const std::vector<BusObject>& lately_shown,
    Instant deadline);

// AccessibleWindow::ReadText and Apply. `bus` is the caller's line to the app.
absl::StatusOr<TextState> ReadTextOf(const App& app, Bus& bus, const Handle& handle,
                                     Instant deadline);
absl::Status ApplyChange(const App& app, Bus& bus, const Handle& handle, const Change& change,
                         Instant deadline);

// AccessibleWindow::ElementAt. In Chromium, `within` must be a page.
absl::StatusOr<BusObject> FindElementAt(Bus& bus, const TreeContext& context,
                                        const BusObject& within, DesktopPoint point,
                                        Instant deadline);

}  // namespace backseat::atspi

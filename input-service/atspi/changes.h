#pragma once

#include "input-service/atspi/app_directory.h"
#include "input-service/elements/accessibility.h"

namespace backseat::atspi {

// AccessibleWindow::ReadText and Apply. `bus` is the caller's line to the app.
absl::StatusOr<TextState> ReadTextOf(const App& app, Bus& bus, const Handle& handle,
                                     Instant deadline);
absl::Status ApplyChange(const App& app, Bus& bus, const Handle& handle, const Change& change,
                         Instant deadline);

}  // namespace backseat::atspi

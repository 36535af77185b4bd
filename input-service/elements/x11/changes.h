#pragma once

#include "input-service/elements/accessibility.h"
#include "input-service/elements/x11/app_directory.h"

namespace backseat::x11 {

// AccessibleWindow::ReadText and Apply. `bus` is the caller's line to the app.
absl::StatusOr<TextState> ReadTextOf(const App& app, Bus& bus, const Handle& handle,
                                     Instant deadline);
absl::Status ApplyChange(const App& app, Bus& bus, const Handle& handle, const Change& change,
                         Instant deadline);

}  // namespace backseat::x11

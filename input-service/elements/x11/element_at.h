#pragma once

#include "input-service/elements/x11/describer.h"

namespace backseat::x11 {

// AccessibleWindow::ElementAt. In Chromium, `within` must be a page.
absl::StatusOr<BusObject> FindElementAt(Bus& bus, const Scene& scene, const BusObject& within,
                                        DesktopPoint point, Instant deadline);

}  // namespace backseat::x11

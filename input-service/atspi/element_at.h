#pragma once

#include "input-service/atspi/describer.h"

namespace backseat::atspi {

// AccessibleWindow::ElementAt. In Chromium, `within` must be a page.
absl::StatusOr<BusObject> FindElementAt(Bus& bus, const TreeContext& scene, const BusObject& within,
                                        DesktopPoint point, Instant deadline);

}  // namespace backseat::atspi

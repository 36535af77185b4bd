#pragma once

#include <functional>
#include <memory>

#include "input-service/atspi/placement.h"
#include "input-service/elements/accessibility.h"

namespace backseat::atspi {

// All that AT-SPI needs of a window system. NOT_FOUND once the window has closed. Thread-safe.
using ShapeReader = std::function<absl::StatusOr<WindowShape>(uint64_t window_id)>;

std::unique_ptr<Accessibility> MakeAccessibility(ShapeReader shape_of);

}  // namespace backseat::atspi

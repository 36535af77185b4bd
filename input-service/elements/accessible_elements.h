#pragma once

#include <memory>

#include "input-service/elements/accessibility.h"
#include "input-service/elements/elements.h"

namespace backseat {

// Elements over any platform's seam. The clock must outlive it.
std::unique_ptr<Elements> MakeElements(std::unique_ptr<Accessibility> accessibility,
                                       const Clock& clock);

}  // namespace backseat

#pragma once

#include "input-service/atspi/app_directory.h"
#include "input-service/elements/accessibility.h"

namespace backseat::atspi {

TreeQuirks TreeQuirksOf(const App::Identity& app);

}  // namespace backseat::atspi

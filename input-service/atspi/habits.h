#pragma once

#include "input-service/atspi/app_directory.h"
#include "input-service/elements/accessibility.h"

namespace backseat::atspi {

Habits HabitsOf(const App::Identity& app);

}  // namespace backseat::atspi

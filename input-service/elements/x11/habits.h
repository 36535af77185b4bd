#pragma once

#include "input-service/elements/accessibility.h"
#include "input-service/elements/x11/app_directory.h"

namespace backseat::x11 {

Habits HabitsOf(const App::Identity& app);

}  // namespace backseat::x11

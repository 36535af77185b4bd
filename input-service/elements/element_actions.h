#pragma once

#include "backseat/v1/action.pb.h"
#include "input-service/elements/element_step.h"

namespace backseat {

// Carries out an action on an element that has just been recognized.
void ActOn(ElementStep& step, const Facts& element, const v1::Action& action);

}  // namespace backseat

#pragma once

#include <string>

#include "input-service/elements/element_step.h"

// Each gives the app a number where it takes one, and otherwise uses the keyboard.
namespace backseat {

void SetNumber(ElementStep& step, const Facts& element, const std::string& value);
// One step up (+1) or down (-1).
void StepNumber(ElementStep& step, const Facts& element, int direction);
void SetDate(ElementStep& step, const Facts& field, const std::string& value);

}  // namespace backseat

#pragma once

#include <memory>

#include "input-service/macos/quartz/lent_focus.h"

namespace backseat::quartz {

// Takes one plain click, turn of the wheel or Command shortcut at a time, and has Accessibility do
// what that would: press the control, show its menu, set the scroll bar, or pick the menu's item.
std::unique_ptr<EventSink> OpenStandInSink(Workbench& bench, const v1::Window& window);

}  // namespace backseat::quartz

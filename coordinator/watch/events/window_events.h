#pragma once

#include <vector>

#include "backseat/v1/event.pb.h"
#include "coordinator/windows/window_filter.h"

namespace backseat {

// What leads from one list of windows to the next: first those that went. The events have no time.
std::vector<v1::Event> WindowEvents(const std::vector<v1::Window>& before,
                                    const std::vector<v1::Window>& after);

}  // namespace backseat

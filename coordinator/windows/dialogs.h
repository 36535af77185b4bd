#pragma once

#include <optional>
#include <vector>

#include "coordinator/windows/window_filter.h"

namespace backseat {

// Whether the window with the id `ancestor` owns `window`, or owns its owner, and so on.
bool DescendsFrom(const WindowList& list, const v1::Window& window, uint64_t ancestor);

// The modal dialog to deal with before `window` takes input again. Of a chain
// of dialogs it is the last.
std::optional<v1::Window> BlockingDialog(const WindowList& list, const v1::Window& window);

// The windows that came on screen between two scenes, popups aside: those of the
// target window's app, or for a display all of them.
std::vector<v1::Window> OpenedWindows(const WindowList& before, const WindowList& after,
                                      const ipc::v1::Target& target);

}  // namespace backseat

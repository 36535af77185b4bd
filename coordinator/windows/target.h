#pragma once

#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "common/model/geometry.h"
#include "coordinator/windows/window_filter.h"
#include "coordinator/windows/window_selector.h"

namespace backseat {

absl::StatusOr<ipc::v1::Target> TargetOf(absl::StatusOr<v1::Window> window);
absl::StatusOr<ipc::v1::Target> TargetOf(absl::StatusOr<DisplayView> view);

DesktopRect BoundsOf(const ipc::v1::Target& target);

// The same window or display, as it is now. NOT_FOUND if it can no longer be seen, and
// PERMISSION_DENIED if not by this caller.
absl::StatusOr<ipc::v1::Target> FindAgain(const WindowList& list, const ipc::v1::Target& target);

// The windows that came on screen between two lists, popups aside: those of the
// target window's app, or for a display all of them.
std::vector<v1::Window> OpenedWindows(const WindowList& before, const WindowList& after,
                                      const ipc::v1::Target& target);

}  // namespace backseat

#pragma once

#include <vector>

#include "backseat/v1/app.pb.h"
#include "coordinator/windows/services.h"

namespace backseat {

// The scene's processes that have open windows, front to back. Backseat's own are left out, and
// so are those on other machines. It asks the input service which windows are open: only that can
// tell one that is minimized from one that its app has never shown.
absl::StatusOr<std::vector<v1::App>> RunningApps(ServiceLink& input, const WindowList& list);

// Null if there is none.
const v1::App* FindApp(const std::vector<v1::App>& apps, int32_t pid, uint64_t generation);

}  // namespace backseat

#pragma once

#include <span>

#include "backseat/ipc/v1/capture.pb.h"
#include "common/macos/listed_window.h"

namespace backseat::capture {

// `window` is one of `windows`, which run front to back.
ipc::v1::WindowFacts FactsOf(const window_list::ListedWindow& window,
                             std::span<const window_list::ListedWindow> windows,
                             std::span<const v1::Display> displays);

}  // namespace backseat::capture

#pragma once

#include <cstdint>
#include <optional>

#include "common/x11/connection.h"

namespace backseat::x11 {

// If `pid` is an app in Wine: the process that reads the X clipboard for all apps of its prefix.
std::optional<int32_t> WineClipboardProcess(const Connection& x, int32_t pid);

}  // namespace backseat::x11

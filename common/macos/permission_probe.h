#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace backseat::macos {

// macOS tells a process only of its own permission, and only once. So deploy/macos/permissions.py
// starts a service with `--permission check` or `--permission ask`. If this is such a command line,
// prints "granted" or "missing" and returns the exit code.
std::optional<int> AnswerPermissionProbe(const std::vector<std::string>& words,
                                         const std::function<bool(bool ask)>& is_granted);

}  // namespace backseat::macos

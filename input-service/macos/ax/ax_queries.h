#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "input-service/macos/ax/ax_api.h"
#include "input-service/step.h"

// Small questions to an app that both events and elements need answered.
namespace backseat::ax {

// Empty where the attribute is missing.
absl::StatusOr<std::vector<Handle>> ElementsOf(Api& api, const Handle& element, const char* name,
                                               Instant deadline);

// NotFound if the app does not list it, as for one on another Space.
absl::StatusOr<Handle> FindWindow(Api& api, int32_t pid, uint64_t window, Instant deadline);

// The window that the app sends its keys to; absent if it does not say.
std::optional<uint32_t> KeyWindowOf(Api& api, int32_t pid, Instant deadline);

// Nearest first, up to but without the app's own element.
absl::StatusOr<std::vector<Handle>> AncestorsOf(Api& api, const Handle& element, Instant deadline);

// False also where the app names no element at the point.
bool IsWebContentAt(Api& api, int32_t pid, DesktopPoint point, Instant deadline);

// Whether the app's main thread is free to answer by the deadline. True also after a halt, and if
// the question cannot be put.
bool AwaitAnswer(Api& api, int32_t pid, Instant deadline, const HaltCheck& must_halt);

// Raises the window, and makes its app the front one.
absl::Status Activate(Api& api, int32_t pid, uint64_t window, Instant deadline);

// Whether the app of this executable is built on Chromium, as Electron's are.
bool IsChromium(const std::filesystem::path& executable);

}  // namespace backseat::ax

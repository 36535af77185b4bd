#pragma once

#include <optional>
#include <vector>

#include "input-service/macos/ax/ax_api.h"
#include "input-service/step.h"

// Small questions to an app that both events and elements need answered.
namespace backseat::ax {

// For a question whose answer only informs a choice.
inline Instant QuestionDeadline() { return SystemClock().Now() + std::chrono::milliseconds(500); }

// Empty where the attribute is missing.
absl::StatusOr<std::vector<Handle>> ElementsOf(Api& api, const Handle& element, const char* name,
                                               Instant deadline);

// NotFound if the app does not list it, as for one on another Space.
absl::StatusOr<Handle> FindWindow(Api& api, int32_t pid, uint64_t window, Instant deadline);

// The window that the app sends its keys to; absent if it does not say.
std::optional<uint32_t> KeyWindowOf(Api& api, int32_t pid, Instant deadline);

// Nearest first, up to but without the app's own element.
absl::StatusOr<std::vector<Handle>> AncestorsOf(Api& api, const Handle& element, Instant deadline);

// The element at the point, then its ancestors. Empty where the app names none.
std::vector<Handle> LineAt(Api& api, int32_t pid, DesktopPoint point, Instant deadline);

// Empty if the app does not say.
std::string TextOf(Api& api, const Handle& element, const char* name, Instant deadline);

// An Open or Save panel. The window may be the app's, but another process has its content. So is a
// sheet on one. Absent if the app does not say.
std::optional<bool> IsFilePanel(Api& api, int32_t pid, uint64_t window, Instant deadline);

// Whether a drag from here is likely to start drag and drop, which follows the real pointer.
bool StartsDragAndDrop(Api& api, int32_t pid, DesktopPoint point, Instant deadline);

// Whether the app's main thread is free to answer by the deadline. True also after a halt, and if
// the question cannot be put.
bool AwaitAnswer(Api& api, int32_t pid, Instant deadline, const HaltCheck& must_halt);

// Raises the window, and makes its app the front one.
absl::Status Activate(Api& api, int32_t pid, uint64_t window, Instant deadline);

}  // namespace backseat::ax

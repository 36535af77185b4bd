#pragma once

#include <string>

namespace backseat {

inline constexpr const char* kCaretHasMoved =
    "the caret or the selection has moved since the observation, so the keys would go elsewhere; "
    "use a fresh observation, or set allow_content_change";

// Each is an ipc::v1::Node's `caret`, of one control.
inline bool HasCaretMoved(const std::string& observed, const std::string& now) {
  return !observed.empty() && !now.empty() && observed != now;
}

}  // namespace backseat

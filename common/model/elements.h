#pragma once

#include <algorithm>
#include <array>
#include <string>

#include "absl/strings/string_view.h"
#include "backseat/v1/element.pb.h"
#include "backseat/v1/wait.pb.h"
#include "common/base/utf8.h"

namespace backseat {

// All that Element.states may hold, in its order.
inline constexpr std::array kStateNames = {
    "busy",     "checked", "collapsed", "disabled", "editable",  "expanded",
    "hidden",   "invalid", "mixed",     "modal",    "multiline", "offscreen",
    "password", "pressed", "readonly",  "required", "selected",  "truncated"};

inline bool HasState(const v1::Element& element, absl::string_view state) {
  return std::ranges::find(element.states(), state) != element.states().end();
}

inline bool Matches(const v1::ElementQuery& query, const v1::Element& element) {
  return (query.role().empty() || query.role() == element.role()) &&
         ContainsIgnoringCase(element.name(), query.name()) &&
         ContainsIgnoringCase(element.value(), query.value()) &&
         std::ranges::all_of(query.states(), [&](const std::string& state) {
           return state == "focused" ? element.focused() : HasState(element, state);
         });
}

inline constexpr const char* kCaretHasMoved =
    "the caret or the selection has moved since the observation, so the keys would go elsewhere; "
    "use a fresh observation, or set allow_content_change";

// Each is an ipc::v1::Node's `caret`, of one control.
inline bool HasCaretMoved(const std::string& observed, const std::string& now) {
  return !observed.empty() && !now.empty() && observed != now;
}

}  // namespace backseat

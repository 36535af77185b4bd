#pragma once

#include <algorithm>
#include <array>

#include "absl/strings/string_view.h"
#include "backseat/v1/element.pb.h"

namespace backseat {

// All that Element.states may hold, in its order.
inline constexpr std::array kStateNames = {
    "busy",     "checked", "collapsed", "disabled", "editable",  "expanded",
    "hidden",   "invalid", "mixed",     "modal",    "multiline", "offscreen",
    "password", "pressed", "readonly",  "required", "selected",  "truncated"};

inline bool HasState(const v1::Element& element, absl::string_view state) {
  return std::ranges::find(element.states(), state) != element.states().end();
}

}  // namespace backseat

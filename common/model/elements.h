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
    "busy",     "checked",  "collapsed", "disabled",  "editable",   "expanded", "hidden",
    "invalid",  "mixed",    "modal",     "multiline", "offscreen",  "password", "pressed",
    "readonly", "required", "selected",  "truncated", "unconfirmed"};

inline bool HasState(const v1::Element& element, absl::string_view state) {
  return std::ranges::find(element.states(), state) != element.states().end();
}

inline bool HasRole(const v1::Element& element, std::initializer_list<const char*> roles) {
  return std::ranges::count(roles, element.role()) > 0;
}

// It is there to be worked by a person, whatever actions its toolkit gives it.
inline bool IsWidget(const v1::Element& element) {
  return element.has_range() || HasState(element, "editable") ||
         HasRole(element,
                 {"button", "checkbox", "combobox", "link", "menuitem", "menuitemcheckbox",
                  "menuitemradio", "option", "radio", "switch", "tab", "textbox", "treeitem"});
}

inline bool Shows(const v1::Element& element) {
  return !HasState(element, "hidden") && !HasState(element, "offscreen");
}

// Each is one of kStateNames, or "focused".
inline bool HasStates(const v1::Element& element,
                      const google::protobuf::RepeatedPtrField<std::string>& states) {
  return std::ranges::all_of(states, [&](const std::string& state) {
    return state == "focused" ? element.focused() : HasState(element, state);
  });
}

inline bool Matches(const v1::ElementQuery& query, const v1::Element& element) {
  return (query.role().empty() || query.role() == element.role()) &&
         ContainsIgnoringCase(element.name(), query.name()) &&
         ContainsIgnoringCase(element.value(), query.value()) && HasStates(element, query.states());
}

// One line, without its break: e7 textbox "Name" = "Ada" [editable focused] @10,20 200x30.
// Whatever an app puts in its texts, they stay inside their quotes.
std::string ElementLine(const v1::Element& element, size_t value_characters = 1000);

inline constexpr const char* kCaretHasMoved =
    "the caret or the selection has moved since the observation, so the keys would go elsewhere; "
    "use a fresh observation, or set allow_content_change";

// Each is an ipc::v1::Node's `caret`, of one control.
inline bool HasCaretMoved(const std::string& observed, const std::string& now) {
  return !observed.empty() && !now.empty() && observed != now;
}

}  // namespace backseat

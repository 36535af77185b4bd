#include "input-service/elements/element_facts.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "common/base/utf8.h"
#include "common/model/elements.h"

namespace backseat {
namespace {

static_assert(kStateNames.size() == static_cast<size_t>(State::kUnconfirmed) + 1);

// The same for every password, so that it tells nothing of the length.
constexpr const char* kMask = "••••••••";

// Returns whether it cut.
bool Cut(std::string& text, size_t characters) {
  if (text.size() <= characters || CountCharacters(text) <= characters) return false;
  text = EncodeUtf8(DecodeUtf8(text).substr(0, characters));
  return true;
}

std::string Shortened(std::string text) {
  if (Cut(text, kMaxNameCharacters)) text += "…";
  return text;
}

std::string ValueOf(const Facts& facts) {
  if (facts.Is(State::kPassword)) return facts.text.empty() ? "" : kMask;
  if (facts.Can(Ability::kStepByKeys) && facts.Is(State::kEditable)) return facts.text;
  if (facts.number) return absl::StrFormat("%.12g", facts.number->current);
  const bool repeats_name = facts.text == facts.name && !facts.Is(State::kEditable) &&
                            !facts.HasRole({"combobox", "textbox"});
  return repeats_name ? "" : facts.text;
}

}  // namespace

bool Facts::HasRole(std::initializer_list<absl::string_view> roles) const {
  return std::ranges::find(roles, absl::string_view(role)) != roles.end();
}

v1::Element ToElement(const Facts& facts, bool raw) {
  v1::Element element;
  element.set_role(facts.role);
  if (raw) element.set_native_role(facts.native_role);
  element.set_name(Shortened(facts.name));
  if (facts.description != facts.name) element.set_description(Shortened(facts.description));
  element.set_value(ValueOf(facts));
  element.set_focused(facts.Is(State::kFocused));

  Flags<State> states = facts.states;
  if (Cut(*element.mutable_value(), kMaxValueCharacters)) states.Set(State::kTruncated);
  for (size_t i = 0; i < kStateNames.size(); ++i) {
    if (states.Has(static_cast<State>(i))) element.add_states(kStateNames.at(i));
  }
  if (facts.bounds && !facts.Is(State::kHidden) && !facts.Is(State::kOffscreen)) {
    *element.mutable_bounds() = facts.bounds->ToProto();
  }
  for (const std::string& action : facts.actions) {
    if (!action.empty()) element.add_actions(action);
  }
  if (facts.number) {
    element.mutable_range()->set_min(facts.number->min);
    element.mutable_range()->set_max(facts.number->max);
    element.mutable_range()->set_step(facts.number->step);
  }
  return element;
}

bool IsEmptyWrapper(const Facts& facts) {
  // Where a wrapper is, and whether it is confirmed and enabled, show in its children too.
  Flags<State> telling = facts.states;
  for (const State state : {State::kOffscreen, State::kUnconfirmed, State::kDisabled}) {
    telling.Set(state, false);
  }
  return facts.role == "generic" && facts.name.empty() && facts.description.empty() &&
         facts.text.empty() && !facts.number && telling == Flags<State>() &&
         std::ranges::all_of(facts.actions, &std::string::empty) && !facts.children_missing;
}

std::optional<std::string> WhyStale(const v1::Element& observed, const Facts& live) {
  const v1::Element now = ToElement(live);
  // A dropdown is named by its choice in several toolkits.
  const bool renamed = now.name() != observed.name() && live.role != "combobox";
  // Where there is no name, the text is what the element was known by.
  const bool retitled = now.name().empty() && now.value() != observed.value() &&
                        live.HasRole({"button", "cell", "link", "listitem", "menuitem", "option",
                                      "tab", "text", "treeitem"}) &&
                        !live.Is(State::kEditable);
  if (now.role() != observed.role() || renamed) return absl::StrCat("is now ", Mention(live));
  if (retitled) return "now shows another text";
  const bool cannot_tell = live.may_hide_text && (live.text.empty() || observed.value().empty());
  if (!cannot_tell && live.Is(State::kPassword) != HasState(observed, "password")) {
    return "is now another kind of field";
  }
  if (live.Is(State::kHidden) && !HasState(observed, "hidden")) return "is no longer shown";
  return std::nullopt;
}

bool Coincide(const DesktopRect& a, const DesktopRect& b) {
  return a.Intersection(b).Area() > 0.4 * a.Union(b).Area();
}

DesktopRect PartOn(const std::vector<DesktopRect>& surfaces, const DesktopRect& rect) {
  DesktopRect largest;
  for (const DesktopRect& surface : surfaces) {
    const DesktopRect part = rect.Intersection(surface);
    if (part.Area() > largest.Area()) largest = part;
  }
  return largest;
}

std::string Mention(const Facts& facts) {
  return facts.name.empty() ? facts.role : absl::StrCat(facts.role, " ", Quote(facts.name));
}

}  // namespace backseat

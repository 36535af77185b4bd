#include "input-service/dispatch/keys/focus_moves.h"

#include <algorithm>

#include "common/base/utf8.h"

namespace backseat {
namespace {

// A payment card's, with its spaces.
constexpr size_t kLongestNumber = 23;
// Of a licence key.
constexpr size_t kLongestGroup = 6;
// Enough characters to know a text by, and few enough that a correction is rarely among them.
constexpr size_t kTellingTail = 12;

bool IsCell(const Facts& control) { return control.HasRole({"gridcell", "cell"}); }

bool EntersDialog(const Control& from, const Control& to) {
  return !to.dialog.empty() && to.dialog != from.dialog;
}

// Whether the two are boxes of one row, and `text` is a part of the code that they take together.
bool IsPartOfCode(const Facts& from, std::u32string_view text, const Facts& to) {
  if (!from.bounds || !to.bounds) return false;
  const DesktopRect& box = *from.bounds;
  if (std::abs(box.Center().y - to.bounds->Center().y) > box.height / 2) return false;
  const auto is_numeric = [](char32_t c) {
    return (c >= U'0' && c <= U'9') || std::u32string_view(U" -/.()").find(c) != std::string::npos;
  };
  if (text.size() <= kLongestNumber && std::ranges::all_of(text, is_numeric)) return true;
  // No character is wider than the box is high.
  return text.size() <= kLongestGroup &&
         box.width <= box.height * static_cast<double>(text.size() + 1);
}

}  // namespace

bool TakesText(const Facts& control) {
  return control.Is(State::kEditable) ||
         control.HasRole({"textbox", "spinbutton", "terminal", "gridcell"});
}

bool IsPressable(const Facts& control) {
  return control.HasRole({"button", "checkbox", "radio", "switch", "link", "menuitem",
                          "menuitemcheckbox", "menuitemradio"});
}

bool IsSmallBox(const Facts& control) {
  return control.bounds && control.bounds->width <= 2 * control.bounds->height;
}

bool IsSuggestion(const Facts& control) {
  return control.HasRole(
      {"option", "listitem", "listbox", "list", "row", "cell", "gridcell", "treeitem"});
}

bool MayFollowKey(char32_t key, const Control& from, const Control& to) {
  if (EntersDialog(from, to)) return false;
  if (key == U'\t' || TakesText(to.facts) || IsCell(to.facts)) return true;
  // Where keys are commands, they may move through a list.
  return !TakesText(from.facts) && !IsPressable(to.facts);
}

bool PassesTypingOn(const Control& from, std::u32string_view text, const Control& to) {
  if (EntersDialog(from, to)) return false;
  if (IsCell(from.facts) && TakesText(to.facts)) return true;
  if (!TakesText(from.facts)) return !TakesText(to.facts) && !IsPressable(to.facts);
  if (!TakesText(to.facts)) return false;
  // The parts of a date or a time.
  if (from.facts.role == "spinbutton" && to.facts.role == "spinbutton") text = U"00";
  return text.size() == 1 || (!text.empty() && IsPartOfCode(from.facts, text, to.facts));
}

bool FlowsOn(const Facts& from, std::u32string_view text, const Facts& to, const TextState& rest,
             std::u32string_view typed) {
  if (from.role != "paragraph" || to.role != "paragraph" || rest.selection.start == 0) return false;
  const std::u32string whole =
      std::u32string(text) + DecodeUtf8(rest.text).substr(0, rest.selection.start);
  return whole.ends_with(typed.substr(typed.size() - std::min(typed.size(), kTellingTail)));
}

}  // namespace backseat

#include "input-service/atspi/vocabulary.h"

#include <array>

namespace backseat::atspi {
namespace {

// In the order of AtspiRole.
constexpr auto kRoles = std::to_array<Role>({{"invalid", "generic"},
                                             {"accelerator label", "text"},
                                             {"alert", "alert"},
                                             {"animation", "image"},
                                             {"arrow", "image"},
                                             {"calendar", "group"},
                                             {"canvas", "canvas"},
                                             {"check box", "checkbox"},
                                             {"check menu item", "menuitemcheckbox"},
                                             {"color chooser", "dialog"},
                                             {"column header", "columnheader"},
                                             {"combo box", "combobox"},
                                             {"date editor", "group"},
                                             {"desktop icon", "image"},
                                             {"desktop frame", "window"},
                                             {"dial", "slider"},
                                             {"dialog", "dialog"},
                                             {"directory pane", "group"},
                                             {"drawing area", "canvas"},
                                             {"file chooser", "dialog"},
                                             {"filler", "generic"},
                                             {"focus traversable", "generic"},
                                             {"font chooser", "dialog"},
                                             {"frame", "window"},
                                             {"glass pane", "generic"},
                                             {"html container", "generic"},
                                             {"icon", "image"},
                                             {"image", "image"},
                                             {"internal frame", "generic"},
                                             {"label", "text"},
                                             {"layered pane", "generic"},
                                             {"list", "list"},
                                             {"list item", "listitem"},
                                             {"menu", "menu"},
                                             {"menu bar", "menubar"},
                                             {"menu item", "menuitem"},
                                             {"option pane", "generic"},
                                             {"page tab", "tab"},
                                             {"page tab list", "tablist"},
                                             {"panel", "generic"},
                                             {"password text", "textbox"},
                                             {"popup menu", "menu"},
                                             {"progress bar", "progressbar"},
                                             {"push button", "button"},
                                             {"radio button", "radio"},
                                             {"radio menu item", "menuitemradio"},
                                             {"root pane", "generic"},
                                             {"row header", "rowheader"},
                                             {"scroll bar", "scrollbar"},
                                             {"scroll pane", "generic"},
                                             {"separator", "separator"},
                                             {"slider", "slider"},
                                             {"spin button", "spinbutton"},
                                             {"split pane", "generic"},
                                             {"status bar", "status"},
                                             {"table", "table"},
                                             {"table cell", "cell"},
                                             {"table column header", "columnheader"},
                                             {"table row header", "rowheader"},
                                             {"tearoff menu item", "menuitem"},
                                             {"terminal", "terminal"},
                                             {"text", "textbox"},
                                             {"toggle button", "button"},
                                             {"tool bar", "toolbar"},
                                             {"tool tip", "tooltip"},
                                             {"tree", "tree"},
                                             {"tree table", "treegrid"},
                                             {"unknown", "generic"},
                                             {"viewport", "generic"},
                                             {"window", "window"},
                                             {"extended", "generic"},
                                             {"header", "banner"},
                                             {"footer", "contentinfo"},
                                             {"paragraph", "paragraph"},
                                             {"ruler", "ruler"},
                                             {"application", "application"},
                                             {"autocomplete", "combobox"},
                                             {"editbar", "textbox"},
                                             {"embedded", "generic"},
                                             {"entry", "textbox"},
                                             {"chart", "image"},
                                             {"caption", "caption"},
                                             {"document frame", "document"},
                                             {"heading", "heading"},
                                             {"page", "generic"},
                                             {"section", "generic"},
                                             {"redundant object", "generic"},
                                             {"form", "form"},
                                             {"link", "link"},
                                             {"input method window", "window"},
                                             {"table row", "row"},
                                             {"tree item", "treeitem"},
                                             {"document spreadsheet", "document"},
                                             {"document presentation", "document"},
                                             {"document text", "document"},
                                             {"document web", "document"},
                                             {"document email", "document"},
                                             {"comment", "comment"},
                                             {"list box", "listbox"},
                                             {"grouping", "group"},
                                             {"image map", "image"},
                                             {"notification", "status"},
                                             {"info bar", "status"},
                                             {"level bar", "meter"},
                                             {"title bar", "group"},
                                             {"block quote", "blockquote"},
                                             {"audio", "audio"},
                                             {"video", "video"},
                                             {"definition", "definition"},
                                             {"article", "article"},
                                             {"landmark", "region"},
                                             {"log", "log"},
                                             {"marquee", "marquee"},
                                             {"math", "math"},
                                             {"rating", "slider"},
                                             {"timer", "timer"},
                                             {"static", "text"},
                                             {"math fraction", "math"},
                                             {"math root", "math"},
                                             {"subscript", "subscript"},
                                             {"superscript", "superscript"},
                                             {"description list", "list"},
                                             {"description term", "term"},
                                             {"description value", "definition"},
                                             {"footnote", "note"},
                                             {"content deletion", "deletion"},
                                             {"content insertion", "insertion"},
                                             {"mark", "mark"},
                                             {"suggestion", "suggestion"},
                                             {"push button menu", "button"},
                                             {"switch", "switch"}});

}  // namespace

Role RoleOf(int64_t number) {
  if (number < 0 || std::cmp_greater_equal(number, kRoles.size())) return {"unknown", "group"};
  return kRoles.at(number);
}

Flags<State> StatesOf(NativeStates native, const Facts& facts) {
  using enum NativeState;
  Flags<State> states;
  for (const auto& [from, to] : {std::pair{kBusy, State::kBusy},
                                 {kChecked, State::kChecked},
                                 {kEditable, State::kEditable},
                                 {kExpanded, State::kExpanded},
                                 {kFocusable, State::kFocusable},
                                 {kFocused, State::kFocused},
                                 {kIndeterminate, State::kMixed},
                                 {kInvalidEntry, State::kInvalid},
                                 {kModal, State::kModal},
                                 {kMultiLine, State::kMultiline},
                                 {kPressed, State::kPressed},
                                 {kReadOnly, State::kReadonly},
                                 {kRequired, State::kRequired},
                                 {kSelected, State::kSelected}}) {
    states.Set(to, native.Has(from));
  }
  states.Set(State::kCollapsed,
             native.Has(kCollapsed) || (native.Has(kExpandable) && !native.Has(kExpanded)));
  states.Set(State::kDisabled, !native.Has(kSensitive) && !native.Has(kEnabled));
  states.Set(State::kPassword, facts.native_role == "password text");
  // Toolkits set these on labels and whole pages too, where they tell nothing.
  if (!facts.HasRole({"textbox", "combobox", "spinbutton", "slider", "checkbox", "gridcell"})) {
    states.Set(State::kReadonly, false);
    if (!native.Has(kEditable)) states.Set(State::kMultiline, false);
  }
  if (states.Has(State::kReadonly)) states.Set(State::kEditable, false);
  return states;
}

}  // namespace backseat::atspi

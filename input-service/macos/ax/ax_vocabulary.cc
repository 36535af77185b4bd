#include "input-service/macos/ax/ax_vocabulary.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "common/base/utf8.h"

namespace backseat::ax {
namespace {

// Roles and subroles; a subrole that is listed wins.
constexpr auto kRoles = std::to_array<std::pair<const char*, const char*>>({
    {"AXApplication", "application"},
    {"AXApplicationAlert", "alert"},
    {"AXApplicationDialog", "dialog"},
    {"AXApplicationLog", "log"},
    {"AXApplicationStatus", "status"},
    {"AXBrowser", "tree"},
    {"AXBusyIndicator", "progressbar"},
    {"AXButton", "button"},
    {"AXCell", "cell"},
    {"AXCheckBox", "checkbox"},
    {"AXColorWell", "button"},
    {"AXComboBox", "combobox"},
    {"AXDateField", "textbox"},
    {"AXDialog", "dialog"},
    {"AXDisclosureTriangle", "button"},
    {"AXDocumentArticle", "article"},
    {"AXGrid", "table"},
    {"AXHeading", "heading"},
    {"AXHelpTag", "tooltip"},
    {"AXImage", "image"},
    {"AXIncrementor", "spinbutton"},
    {"AXLandmarkBanner", "banner"},
    {"AXLandmarkContentInfo", "contentinfo"},
    {"AXLandmarkMain", "region"},
    {"AXLandmarkNavigation", "region"},
    {"AXLandmarkRegion", "region"},
    {"AXLevelIndicator", "meter"},
    {"AXLink", "link"},
    {"AXList", "list"},
    {"AXMenu", "menu"},
    {"AXMenuBar", "menubar"},
    {"AXMenuBarItem", "menuitem"},
    {"AXMenuButton", "button"},
    {"AXMenuItem", "menuitem"},
    {"AXOutline", "tree"},
    {"AXOutlineRow", "treeitem"},
    {"AXPopUpButton", "combobox"},
    {"AXPopover", "dialog"},
    {"AXProgressIndicator", "progressbar"},
    {"AXRadioButton", "radio"},
    {"AXRadioGroup", "group"},
    {"AXRow", "row"},
    {"AXRuler", "ruler"},
    {"AXScrollBar", "scrollbar"},
    {"AXSheet", "dialog"},
    {"AXSlider", "slider"},
    {"AXSortButton", "columnheader"},
    {"AXSplitter", "separator"},
    {"AXStaticText", "text"},
    {"AXSwitch", "switch"},
    {"AXSystemDialog", "dialog"},
    {"AXTabButton", "tab"},
    {"AXTabGroup", "tablist"},
    {"AXTable", "table"},
    {"AXTextArea", "textbox"},
    {"AXTextField", "textbox"},
    {"AXToolbar", "toolbar"},
    {"AXWebArea", "document"},
    {"AXWindow", "window"},
});

constexpr std::array kFactAttributes = {"AXRole",
                                        "AXSubrole",
                                        "AXTitle",
                                        "AXDescription",
                                        "AXHelp",
                                        "AXValue",
                                        "AXMinValue",
                                        "AXMaxValue",
                                        "AXPosition",
                                        "AXSize",
                                        "AXEnabled",
                                        "AXFocused",
                                        "AXSelected",
                                        "AXExpanded",
                                        "AXDisclosing",
                                        "AXModal",
                                        "AXRequired",
                                        "AXElementBusy",
                                        "AXInvalid",
                                        "AXPlaceholderValue",
                                        "AXValueIncrement",
                                        "AXMenuItemMarkChar",
                                        "AXSelectedTextRange",
                                        "AXTitleUIElement"};

std::string RoleOf(const std::string& role, const std::string& subrole) {
  for (const std::string& native : {subrole, role}) {
    const auto* found =
        std::ranges::find(kRoles, native, [](const auto& pair) { return pair.first; });
    if (found != kRoles.end()) return found->second;
  }
  return "generic";
}

void ReadValue(const Attributes& read, Facts& facts) {
  if (facts.HasRole({"checkbox", "radio", "switch", "tab"})) {
    const bool mixed = read.Get<double>("AXValue") == 2;
    facts.states.Set(State::kMixed, mixed);
    if (!mixed && read.Flag("AXValue")) {
      facts.states.Set(facts.role == "tab" ? State::kSelected : State::kChecked);
    }
  } else if (facts.native_role == "AXDisclosureTriangle") {
    facts.states.Set(read.Flag("AXValue") ? State::kExpanded : State::kCollapsed);
  } else if (const auto* number = read.Find<double>("AXValue");
             number != nullptr && facts.role != "heading") {
    facts.number = {*number, read.Get<double>("AXMinValue"),
                    read.Get<double>("AXMaxValue", facts.role == "scrollbar" ? 1 : 0),
                    read.Get<double>("AXValueIncrement")};
  } else {
    facts.text = read.Get<std::string>("AXValue");
  }
  if (facts.role == "text" && facts.name.empty()) facts.name = facts.text;
  if (facts.role == "menuitem" && !read.Get<std::string>("AXMenuItemMarkChar").empty()) {
    facts.role = "menuitemcheckbox";
    facts.states.Set(State::kChecked);
  }
}

void ReadStates(const Attributes& read, Facts& facts) {
  Flags<State>& states = facts.states;
  // Containers that never take input often call themselves disabled.
  const bool container = facts.HasRole({"generic", "document", "window", "dialog"});
  states.Set(State::kDisabled, !container && !read.Flag("AXEnabled", true));
  states.Set(State::kFocused, read.Flag("AXFocused"));
  states.Set(State::kSelected, read.Flag("AXSelected"));
  states.Set(State::kExpanded, read.Flag("AXExpanded") || read.Flag("AXDisclosing"));
  states.Set(State::kModal, read.Flag("AXModal") || facts.native_role == "AXSheet");
  states.Set(State::kRequired, read.Flag("AXRequired"));
  states.Set(State::kBusy, read.Flag("AXElementBusy"));
  states.Set(State::kInvalid, read.Get<std::string>("AXInvalid", "false") != "false");
  states.Set(State::kMultiline, facts.native_role == "AXTextArea");
  states.Set(State::kPassword, read.Get<std::string>("AXSubrole") == "AXSecureTextField");
}

// Placeholders and views that are not laid out give infinite or huge numbers, or NaN.
bool IsMeasured(DesktopPoint pair) {
  constexpr double kFarthest = 1e8;
  return std::abs(pair.x) < kFarthest && std::abs(pair.y) < kFarthest;
}

size_t Utf16Size(char32_t character) { return character > 0xFFFF ? 2 : 1; }

}  // namespace

std::span<const char* const> FactAttributes() { return kFactAttributes; }

Facts FactsOf(const Attributes& read) {
  Facts facts;
  facts.native_role = read.Get<std::string>("AXRole");
  const auto subrole = read.Get<std::string>("AXSubrole");
  facts.role = RoleOf(facts.native_role, subrole);
  facts.name = read.Get<std::string>("AXTitle");
  if (facts.name.empty()) facts.name = read.Get<std::string>("AXDescription");
  facts.description = read.Get<std::string>("AXHelp");
  if (facts.description.empty()) facts.description = read.Get<std::string>("AXPlaceholderValue");
  ReadStates(read, facts);
  ReadValue(read, facts);

  const auto* origin = read.Find<DesktopPoint>("AXPosition");
  const auto size = read.Get<DesktopPoint>("AXSize");
  if (origin != nullptr && IsMeasured(*origin) && IsMeasured(size) && size.x > 0 && size.y > 0) {
    facts.bounds = DesktopRect{origin->x, origin->y, size.x, size.y};
  }
  // A closed menu is there, with no size.
  const bool of_menu = facts.native_role == "AXMenu" || facts.native_role == "AXMenuItem";
  facts.states.Set(State::kHidden, of_menu && !facts.bounds);
  facts.clips = facts.native_role == "AXScrollArea";
  facts.floats = facts.role == "menu" || facts.native_role == "AXPopover";
  facts.abilities.Set(Ability::kSelectText, read.Find<Range>("AXSelectedTextRange") != nullptr &&
                                                facts.HasRole({"textbox", "combobox", "text"}));
  if (facts.Can(Ability::kSelectText) && facts.Is(State::kFocused)) {
    const auto selected = read.Get<Range>("AXSelectedTextRange");
    facts.caret = absl::StrCat(selected.location, "+", selected.length);
  }
  for (absl::string_view button :
       {"AXCloseButton", "AXMinimizeButton", "AXZoomButton", "AXFullScreenButton"}) {
    if (subrole != button) continue;
    facts.frames_window = true;
    absl::ConsumePrefix(&button, "AX");
    if (facts.name.empty()) facts.name = std::string(absl::StripSuffix(button, "Button"));
  }
  facts.frames_window |= facts.native_role == "AXMenuBarItem";
  return facts;
}

std::string ActionName(const std::string& native, const Facts& element) {
  absl::string_view name = native;
  // An app's own action reads "Name:Archive\nTarget:0x0\nSelector:(null)".
  if (absl::ConsumePrefix(&name, "Name:")) return std::string(name.substr(0, name.find('\n')));
  // Raising would disturb the person, and pages offer the other two on every wrapper.
  if (name == "AXRaise" || name == "AXScrollToVisible" ||
      (name == "AXShowMenu" && element.role == "generic")) {
    return "";
  }
  return name == "AXPress" ? "click" : absl::AsciiStrToLower(absl::StripPrefix(name, "AX"));
}

Range ToUtf16(const std::string& text, TextRange range) {
  Range units;
  size_t index = 0;
  for (const char32_t character : DecodeUtf8(text)) {
    if (index >= range.end) break;
    (index++ < range.start ? units.location : units.length) += Utf16Size(character);
  }
  return units;
}

TextRange FromUtf16(const std::string& text, Range range) {
  TextRange characters;
  size_t units = 0;
  for (const char32_t character : DecodeUtf8(text)) {
    if (units < range.location) ++characters.start;
    if (units < range.location + range.length) ++characters.end;
    units += Utf16Size(character);
  }
  return characters;
}

}  // namespace backseat::ax

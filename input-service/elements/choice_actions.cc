#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/base/utf8.h"
#include "input-service/elements/element_actions.h"
#include "input-service/elements/technique.h"

namespace backseat {
namespace {

bool IsMenuItem(const Facts& facts) {
  return facts.HasRole({"menuitem", "menuitemcheckbox", "menuitemradio"});
}

bool IsOption(const Facts& facts) {
  return IsMenuItem(facts) || facts.HasRole({"option", "listitem", "treeitem", "cell"});
}

// An item with no name of its own is known by the text inside it.
std::vector<std::string> LabelsOf(ElementStep& step, const std::vector<Facts>& items) {
  const auto label = [](const Facts& facts) {
    return facts.name.empty() ? facts.text : facts.name;
  };
  std::vector<std::string> labels;
  for (const Facts& item : items) {
    labels.push_back(label(item));
    if (!labels.back().empty()) continue;
    const std::vector<Facts> inner = step.Search(
        item.children, Detail::kAll, [&](const Facts& facts) { return !label(facts).empty(); });
    if (!inner.empty()) labels.back() = label(inner.front());
  }
  return labels;
}

// The items of one dropdown or one level of a menu.
struct Choices {
  std::vector<Facts> items;
  std::vector<std::string> labels;
  // Where they were searched for.
  std::vector<Handle> from;
};

Choices ChoicesIn(ElementStep& step, std::vector<Handle> from, Detail detail,
                  bool (*is_item)(const Facts&)) {
  Choices choices;
  choices.from = std::move(from);
  choices.items = step.Search(choices.from, detail, is_item);
  choices.labels = LabelsOf(step, choices.items);
  return choices;
}

std::vector<Handle> PopupsSince(const ElementStep& step, const std::vector<Handle>& roots) {
  std::vector<Handle> popups = step.Roots();
  std::erase_if(popups, [&](const Handle& root) { return std::ranges::count(roots, root) > 0; });
  return popups;
}

// Clicks a dropdown or a menu's item, and waits for the items that this shows.
Choices OpenByClick(ElementStep& step, const Facts& opener, bool (*is_item)(const Facts&)) {
  const std::vector<Handle> roots = step.Roots();
  const size_t surfaces = step.Surfaces().size();
  Choices choices;
  if (!ClickOn(step, opener)) return choices;
  step.Await([&] {
    if (!step.Open() || step.Surfaces().size() <= surfaces) return false;
    std::vector<Handle> from = PopupsSince(step, roots);
    if (const auto now = step.Look(opener.handle)) {
      from.insert(from.end(), now->children.begin(), now->children.end());
    }
    const auto on_popup = [popup = step.Surfaces().front()](const Facts& item) {
      return item.bounds && popup.Contains(item.bounds->Center());
    };
    choices = ChoicesIn(step, std::move(from), Detail::kShown, is_item);
    if (std::ranges::any_of(choices.items, on_popup)) return true;
    // Browsers keep a dropdown's list elsewhere in the window's tree.
    const std::vector<Facts> menus =
        step.Search(step.Roots(), Detail::kShown,
                    [&](const Facts& facts) { return facts.role == "menu" && on_popup(facts); });
    choices = menus.empty() ? Choices{}
                            : ChoicesIn(step, menus.front().children, Detail::kShown, is_item);
    return std::ranges::any_of(choices.items, on_popup);
  });
  return choices;
}

// Closes the `opened` popups that the step has opened, and halts.
void GiveUp(ElementStep& step, size_t opened, std::string why) {
  for (size_t i = 0; i < opened; ++i) step.Press("Escape");
  step.Unavailable(std::move(why));
}

// A long list shows only some of its options, and keys scroll to the rest.
void TakeFromOpenList(ElementStep& step, const Choices& choices, size_t index) {
  std::optional<Facts> option = choices.items[index];
  if (VisiblePart(step, *option).empty()) {
    step.Press("Home");
    for (size_t i = 0; i < index; ++i) {
      if (!choices.items[i].Is(State::kDisabled)) step.Press("Down");
    }
    DesktopRect place;
    const bool shows = step.Await([&] {
      option = step.Look(choices.items[index].handle);
      // A list may give a row to another option as it scrolls.
      if (!option || LabelsOf(step, {*option}).front() != choices.labels[index]) return false;
      const DesktopRect before = std::exchange(place, VisiblePart(step, *option));
      return !place.empty() && place == before;
    });
    if (!shows)
      GiveUp(step, 1, "the option did not come into view; open the list and scroll to it");
  }
  if (option) ClickOn(step, *option);
}

// Whether the key has brought other options into view. They replace `choices` once at rest.
bool Scroll(ElementStep& step, Choices& choices, const std::string& key) {
  const std::vector<std::string> before = choices.labels;
  const auto places = [](const Choices& of) {
    std::vector<std::optional<DesktopRect>> all;
    std::ranges::transform(of.items, std::back_inserter(all), &Facts::bounds);
    return all;
  };
  return step.Press(key) && step.Await([&] {
    const Choices last =
        std::exchange(choices, ChoicesIn(step, choices.from, Detail::kShown, IsOption));
    return choices.labels != before && choices.labels == last.labels &&
           places(choices) == places(last);
  });
}

// For an option that an open list does not show. It may page on until it does, or ends.
void LookBeyondView(ElementStep& step, Choices& choices, const std::string& name) {
  // Some toolkits call the options that are scrolled away hidden.
  choices = ChoicesIn(step, choices.from, Detail::kAll, IsOption);
  if (!step.quirks().lists_rows_in_view || choices.items.empty()) return;
  Scroll(step, choices, "Home");
  // The first press may only move the highlight to the last row in view.
  for (int idle = 0; idle < 2 && !MatchLabel(choices.labels, name);) {
    idle = Scroll(step, choices, "PageDown") ? 0 : idle + 1;
  }
}

// The enabled item of that name. `lacking` begins the refusal if there is none.
std::optional<size_t> Pick(ElementStep& step, const Choices& choices, const std::string& name,
                           const std::string& lacking, size_t opened) {
  const std::optional<size_t> index = MatchLabel(choices.labels, name);
  if (!index) {
    GiveUp(step, opened, absl::StrCat(lacking, "; it has ", ListLabels(choices.labels)));
  } else if (choices.items[*index].Is(State::kDisabled)) {
    GiveUp(step, opened, absl::StrCat(Mention(choices.items[*index]), " is disabled"));
  }
  return step.ok() ? index : std::nullopt;
}

// The first level of a path, and whether it is on an open menu.
std::pair<Choices, bool> FirstLevel(ElementStep& step, const std::string& name) {
  std::vector<Handle> bars;
  Choices open;
  for (const Facts& menu : step.Search(step.Roots(), Detail::kOutline, [](const Facts& facts) {
         return facts.HasRole({"menubar", "menu"});
       })) {
    if (menu.role == "menubar") {
      bars.push_back(menu.handle);
      continue;
    }
    open = ChoicesIn(step, {menu.handle}, Detail::kShown, IsMenuItem);
    if (MatchLabel(open.labels, name)) return {std::move(open), true};
  }
  Choices bar = ChoicesIn(step, bars, Detail::kShown, IsMenuItem);
  if (!open.items.empty() && !MatchLabel(bar.labels, name)) return {std::move(open), true};
  if (bar.items.empty()) {
    step.Unavailable(
        "the window shows no menu bar and no open menu with that item; click the "
        "button that opens its menu first");
  }
  return {std::move(bar), false};
}

// A dropdown that has no text shows its choice in a child, which comes before its list.
std::vector<std::string> ShownChoice(ElementStep& step, const Facts& dropdown) {
  if (!dropdown.text.empty()) return {dropdown.text};
  std::vector<std::string> names;
  for (const Facts& text : step.Search(dropdown.children, Detail::kShown, [](const Facts& facts) {
         return facts.role == "text" || facts.floats;
       })) {
    names.push_back(text.name);
  }
  return names;
}

// Whether the menus, as they are while closed, have each item of the path enabled.
bool IsOnOffer(ElementStep& step, Choices choices, const v1::SelectMenu& menu) {
  for (const std::string& name : menu.path()) {
    const std::optional<size_t> index = MatchLabel(choices.labels, name);
    if (!index || choices.items[*index].Is(State::kDisabled)) return false;
    choices = ChoicesIn(step, choices.items[*index].children, Detail::kAll, IsMenuItem);
  }
  return true;
}

// `choices` is the path's first level, and `owner` mentions what holds that.
void Follow(ElementStep& step, const v1::SelectMenu& menu, Choices choices, std::string owner,
            bool by_click) {
  size_t opened = 0;
  for (int level = 0; level < menu.path_size(); ++level) {
    const std::string& name = menu.path(level);
    const auto index =
        Pick(step, choices, name, absl::StrCat(owner, " has no item ", Quote(name)), opened);
    if (!index) return;
    const Facts item = choices.items[*index];
    step.Report(item);
    if (level + 1 == menu.path_size()) {
      // An item that holds a menu is opened, so that its items can be observed.
      const bool invokes = !by_click && item.children.empty();
      const std::optional<size_t> press = PressAction(item, step.quirks());
      if (press && (invokes || item.Is(State::kHidden))) {
        step.Apply(item, change::Invoke{*press});
      } else {
        ClickOn(step, item);
      }
      return;
    }
    owner = absl::StrCat("the menu ", Quote(choices.labels[*index]));
    if (!by_click) choices = ChoicesIn(step, item.children, Detail::kAll, IsMenuItem);
    // Some apps fill a menu only as it opens.
    by_click |= choices.items.empty() && !item.Is(State::kHidden);
    if (by_click) {
      choices = OpenByClick(step, item, IsMenuItem);
      ++opened;
    }
  }
}

}  // namespace

void ChooseOption(ElementStep& step, const Facts& dropdown, const std::string& name) {
  const Choosing choosing = step.quirks().choosing;
  const bool opens = choosing == Choosing::kOpenAndClick && dropdown.role == "combobox";
  const std::string lacking = absl::StrCat(Mention(dropdown), " has no such option");
  const std::vector<std::string> before = ShownChoice(step, dropdown);
  Choices choices = ChoicesIn(step, dropdown.children, Detail::kAll, IsOption);
  // Where the closed dropdown tells its options, a wrong name sends nothing.
  if (!choices.items.empty() && !Pick(step, choices, name, lacking, 0)) return;
  const bool by_click = opens || choices.items.empty();
  if (by_click) choices = OpenByClick(step, dropdown, IsOption);
  if (by_click && !MatchLabel(choices.labels, name)) LookBeyondView(step, choices, name);
  const std::optional<size_t> index = Pick(step, choices, name, lacking, by_click ? 1 : 0);
  if (!index) return;

  const Facts& option = choices.items[*index];
  if (!by_click && choosing == Choosing::kSelectChild && dropdown.Can(Ability::kSelectChild)) {
    // The place among all children of the list, separators included.
    step.Apply(dropdown, change::SelectChild{step.IndexInParent(option).value_or(*index)});
  } else if (!by_click && choosing == Choosing::kInvokeOption && !option.actions.empty()) {
    step.Apply(option, change::Invoke{0});
  } else if (by_click) {
    TakeFromOpenList(step, choices, *index);
  } else {
    ClickOn(step, option);
  }
  const std::string& label = choices.labels[*index];
  step.ReadBack(dropdown, [&](const Facts& now) {
    if (now.role != "combobox") {
      const std::optional<Facts> chosen = step.Look(option.handle);
      if (!chosen) return Uptake::kOther;
      return chosen->Is(State::kSelected) ? Uptake::kExact : Uptake::kMissing;
    }
    const std::vector<std::string> shown = ShownChoice(step, now);
    if (std::ranges::count(shown, label) > 0) return Uptake::kExact;
    // What is none of the options is a title, which tells nothing of the choice.
    const bool is_option = std::ranges::find_first_of(shown, choices.labels) != shown.end();
    return is_option && shown == before ? Uptake::kMissing : Uptake::kOther;
  });
}

void SelectMenu(ElementStep& step, const v1::SelectMenu& menu) {
  if (menu.path().empty()) {
    step.Unavailable("the menu path is empty");
    return;
  }
  const auto [first, is_open] = FirstLevel(step, menu.path(0));
  const TreeQuirks quirks = step.quirks();
  const bool by_click = is_open || !quirks.closed_menus_work ||
                        (quirks.closed_menus_lag && !IsOnOffer(step, first, menu));
  Follow(step, menu, first, is_open ? "the open menu" : "the menu bar", by_click);
}

}  // namespace backseat

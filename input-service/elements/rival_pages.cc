#include "input-service/elements/rival_pages.h"

#include <algorithm>
#include <iterator>
#include <string>
#include <unordered_set>

namespace backseat {
namespace {

// libadwaita's navigation pages are groups with a title.
bool MayBePage(const Facts& facts) { return facts.is_page || facts.role == "group"; }

bool ClaimsPlaceOf(const Facts& other, const Facts& page) {
  const bool in_its_place = page.is_page ? other.is_page : other.bounds == page.bounds;
  return in_its_place && other.handle != page.handle && !other.Is(State::kHidden);
}

std::vector<Facts> RivalsOf(ElementStep& step, const Facts& page, const Handle& parent) {
  std::vector<Handle> rivals;
  for (const Facts& outline : step.LookAt({parent}, Detail::kOutline)) {
    for (const Facts& other : step.LookAt(outline.children, Detail::kPlace)) {
      if (ClaimsPlaceOf(other, page)) rivals.push_back(other.handle);
    }
  }
  std::vector<Facts> described = step.LookAt(rivals);
  std::erase_if(described, std::not_fn(MayBePage));
  return described;
}

// No page keeps the focus when it goes. A tab has its page's name, so it tells nothing of a page
// whose rival has that name too.
bool IsInFront(const Facts& page, bool holds_focus, const auto& rivals, const auto& find_tabs) {
  if (holds_focus) return true;
  if (std::ranges::count(rivals, page.name, &Facts::name) > 0) return false;
  const auto tabs = find_tabs();
  return !tabs.empty() &&
         std::ranges::all_of(
             tabs, [](Flags<State> states) { return states.Has(State::kSelected); },
             &Facts::states);
}

bool IsInFront(ElementStep& step, const Facts& page, const std::vector<Facts>& rivals) {
  const auto is_focused = [](const Facts& facts) { return facts.Is(State::kFocused); };
  const auto is_its_tab = [&](const Facts& tab) {
    return tab.role == "tab" && tab.name == page.name;
  };
  return IsInFront(page, !step.Search({page.handle}, Detail::kOutline, is_focused).empty(), rivals,
                   [&] { return step.Search(step.Roots(), Detail::kShown, is_its_tab); });
}

// What JudgePages looks up in a tree.
struct PageIndex {
  explicit PageIndex(std::span<const Facts* const> tree) {
    std::unordered_map<Handle, Handle> parents;
    for (const Facts* facts : tree) {
      for (const Handle& child : facts->children) parents.emplace(child, facts->handle);
    }
    for (const Facts* facts : tree) {
      if (facts->Is(State::kHidden)) continue;
      if (facts->role == "tab") tabs[facts->name].push_back(facts);
      if (MayBePage(*facts)) siblings[parents[facts->handle]].push_back(facts);
      if (!facts->Is(State::kFocused)) continue;
      for (Handle at = facts->handle; around_focus.insert(at).second;) at = parents[at];
    }
  }

  // What may be pages, by their parent.
  std::unordered_map<Handle, std::vector<const Facts*>> siblings;
  // By their name.
  std::unordered_map<std::string, std::vector<const Facts*>> tabs;
  std::unordered_set<Handle> around_focus;
};

}  // namespace

RivalPages FindRivalPages(ElementStep& step, std::span<const Facts> line) {
  RivalPages found;
  for (size_t i = 0; i + 1 < line.size(); ++i) {
    if (!MayBePage(line[i])) continue;
    const std::vector<Facts> rivals = RivalsOf(step, line[i], line[i + 1].handle);
    const std::optional<Facts> page = rivals.empty() ? std::nullopt : step.Look(line[i].handle);
    if (!page || !MayBePage(*page)) continue;
    found.in_doubt |= !IsInFront(step, *page, rivals);
    for (const Facts& rival : rivals) found.behind.push_back(rival.handle);
  }
  return found;
}

std::unordered_map<Handle, State> JudgePages(std::span<const Facts* const> tree) {
  PageIndex index(tree);
  std::unordered_map<Handle, State> states;
  for (const auto& [parent, pages] : index.siblings) {
    std::vector<const Facts*> in_front;
    for (const Facts* page : pages) {
      std::vector<const Facts*> rivals;
      std::ranges::copy_if(pages, std::back_inserter(rivals),
                           [&](const Facts* other) { return ClaimsPlaceOf(*other, *page); });
      if (rivals.empty()) continue;
      if (!IsInFront(*page, index.around_focus.contains(page->handle), rivals,
                     [&] { return index.tabs[page->name]; })) {
        states.emplace(page->handle, State::kUnconfirmed);
        continue;
      }
      in_front.push_back(page);
      // Of two groups in one place, the other may be a layer that shows as well.
      for (const Facts* rival : rivals) {
        if (rival->is_page) states[rival->handle] = State::kHidden;
      }
    }
    for (const Facts* page : in_front) states.erase(page->handle);
  }
  return states;
}

}  // namespace backseat

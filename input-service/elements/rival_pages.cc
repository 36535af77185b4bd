#include "input-service/elements/rival_pages.h"

#include <algorithm>

namespace backseat {
namespace {

// libadwaita's navigation pages are groups with a title.
bool MayBePage(const Facts& facts) { return facts.is_page || facts.role == "group"; }

std::vector<Facts> RivalsOf(ElementStep& step, const Facts& page, const Handle& parent) {
  std::vector<Handle> rivals;
  for (const Facts& outline : step.LookAt({parent}, Detail::kOutline)) {
    for (const Facts& other : step.LookAt(outline.children, Detail::kPlace)) {
      const bool in_its_place = page.is_page ? other.is_page : other.bounds == page.bounds;
      if (other.handle != page.handle && in_its_place && !other.Is(State::kHidden)) {
        rivals.push_back(other.handle);
      }
    }
  }
  std::vector<Facts> described = step.LookAt(rivals);
  std::erase_if(described, std::not_fn(MayBePage));
  return described;
}

// No page keeps the focus when it goes. A tab has its page's name.
bool IsInFront(ElementStep& step, const Facts& page, const std::vector<Facts>& rivals) {
  const auto is_focused = [](const Facts& facts) { return facts.Is(State::kFocused); };
  if (!step.Search({page.handle}, Detail::kOutline, is_focused).empty()) return true;
  if (std::ranges::count(rivals, page.name, &Facts::name) > 0) return false;
  const std::vector<Facts> tabs = step.Search(step.Roots(), Detail::kShown, [&](const Facts& tab) {
    return tab.role == "tab" && tab.name == page.name;
  });
  return !tabs.empty() &&
         std::ranges::all_of(tabs, [](const Facts& tab) { return tab.Is(State::kSelected); });
}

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

}  // namespace backseat

#include "input-service/elements/covers.h"

#include <algorithm>

#include "absl/strings/str_cat.h"

namespace backseat {
namespace {

// A page hides a control in a box this small, and draws a likeness of it nearby.
constexpr double kTiny = 4;
// Of a layer's area, what its children fill if they are the window's content.
constexpr double kContentShare = 0.6;

bool IsShown(const Facts& facts) {
  return facts.bounds && !facts.Is(State::kHidden) && !facts.Is(State::kOffscreen);
}

bool IsLabel(const Facts& facts) { return facts.native_role == "label"; }

// An app may lay its content over all of the window, and cut the margins out for its toolbars. A
// veil behind a prompt looks alike, but its content is small.
bool IsMargin(ElementStep& step, const Facts& layer, DesktopPoint point) {
  if (layer.role != "generic") return false;
  double filled = 0;
  for (const Facts& outline : step.LookAt({layer.handle}, Detail::kOutline)) {
    for (const Facts& child : step.LookAt(outline.children, Detail::kPlace)) {
      const DesktopRect bounds =
          IsShown(child) ? child.bounds.value_or(DesktopRect{}) : DesktopRect{};
      if (bounds.Contains(point)) return false;
      filled += bounds.Area();
    }
  }
  return filled > kContentShare * layer.bounds.value_or(DesktopRect{}).Area();
}

}  // namespace

Covers::Covers(ElementStep& step, const Facts& element)
    : step_(step), line_(step.LookAt(step.Ancestors(element.handle), Detail::kPlace)) {
  line_.insert(line_.begin(), element);
  for (const Facts& facts : line_) {
    if (facts.role == "document") page_ = facts.handle;
  }
  if (step.quirks().keeps_old_pages) rivals_ = FindRivalPages(step, line_);
}

std::optional<std::string> Covers::At(DesktopPoint point) {
  std::vector<DesktopRect> popups = step_.Surfaces();
  popups.pop_back();
  const auto popup =
      std::ranges::find_if(popups, [&](const DesktopRect& rect) { return rect.Contains(point); });
  if (popup != popups.end()) {
    return IsOn(*popup) ? std::nullopt : std::optional("an open menu or popup");
  }
  if (rivals_.in_doubt) return "as far as the app tells, another page";
  std::optional<Handle> cover;
  switch (const Layering layering = step_.quirks().layering) {
    case Layering::kUnknown:
      break;
    case Layering::kAskWindow:
      cover = ByAsking(step_.Roots().front(), point);
      break;
    case Layering::kAskPage:
      if (line_.size() > 1) cover = ByOrder(point, line_.size() - 2, /*first_on_top=*/false);
      if (!cover && page_ && page_ != line_.front().handle) cover = ByAsking(*page_, point);
      break;
    case Layering::kLastOnTop:
    case Layering::kFirstOnTop:
      cover = ByOrder(point, 0, layering == Layering::kFirstOnTop);
      break;
  }
  found_cover_ |= cover.has_value();
  return cover ? std::optional(Describe(*cover)) : std::nullopt;
}

bool Covers::IsOn(const DesktopRect& popup) const {
  return std::ranges::any_of(line_, [&](const Facts& facts) {
    const bool is_inside = facts.bounds && !facts.bounds->Intersection(popup).empty();
    return is_inside &&
           (facts.HasRole({"menu", "menuitem", "menuitemcheckbox", "menuitemradio", "option"}) ||
            Coincide(*facts.bounds, popup));
  });
}

std::optional<Handle> Covers::ByOrder(DesktopPoint point, size_t from, bool first_on_top) {
  std::vector<Handle> parents;
  for (size_t i = from + 1; i < line_.size(); ++i) {
    // Lists, tables and the like lay their children out side by side.
    if (line_[i].HasRole({"generic", "group", "window", "dialog", "alert"})) {
      parents.push_back(line_[i].handle);
    }
  }
  std::vector<Handle> above;
  for (Facts& parent : step_.LookAt(parents, Detail::kOutline)) {
    std::vector<Handle>& siblings = parent.children;
    if (first_on_top) std::ranges::reverse(siblings);
    const Handle& own = std::prev(std::ranges::find(line_, parent.handle, &Facts::handle))->handle;
    const auto place = std::ranges::find(siblings, own);
    if (place != siblings.end()) {
      above.insert(above.end(), std::next(place), siblings.end());
    } else if (step_.quirks().layering == Layering::kAskPage) {
      // A browser leaves out what one of its dialogs blocks.
      above.insert(above.end(), siblings.begin(), siblings.end());
    }
  }
  for (const Facts& other : step_.LookAt(above, Detail::kPlace)) {
    if (!IsShown(other) || std::ranges::count(rivals_.behind, other.handle) > 0) continue;
    if (other.Is(State::kModal)) return other.handle;
    if (other.bounds.value_or(DesktopRect{}).Contains(point) && !IsMargin(step_, other, point)) {
      return other.handle;
    }
  }
  return std::nullopt;
}

std::optional<Handle> Covers::ByAsking(const Handle& within, DesktopPoint point) {
  const std::optional<Handle> found = step_.ElementAt(within, point);
  if (!found || found == line_.front().handle) return std::nullopt;
  std::vector<Handle> handles = step_.Ancestors(*found);
  handles.insert(handles.begin(), *found);
  for (size_t i = 0; i < handles.size(); ++i) {
    const auto shared = std::ranges::find(line_, handles[i], &Facts::handle);
    if (shared == line_.end()) continue;
    handles.resize(i);
    if (IsPartOfIt(step_.LookAt(handles, Detail::kPlace), shared - line_.begin())) break;
    return handles.empty() ? *found : handles.back();
  }
  return std::nullopt;
}

// `hit` is what the app found, with its ancestors below line_[shared].
bool Covers::IsPartOfIt(const std::vector<Facts>& hit, size_t shared) const {
  const Facts& element = line_.front();
  if (shared == 0) return true;
  // Only a page has things that it leaves out of the tree, and for which it names their holder.
  if (!page_) return hit.empty();
  const std::span<const Facts> holders = std::span(line_).subspan(shared);
  // A label passes a click on to its control.
  if (std::ranges::any_of(holders, IsLabel)) return true;
  if (shared <= 2 && !hit.empty() && IsLabel(hit.back())) return true;
  if (element.bounds && element.bounds->Area() <= kTiny) return hit.empty() || shared == 1;
  if (hit.empty() && holders.front().Can(Ability::kSetDate)) return true;
  // For the text inside a control that is described without it, Chromium names the page. So it
  // does while it is slow to answer, which must not undo an earlier finding.
  const bool is_leaf = element.children.empty() && !element.HasRole({"textbox", "combobox"}) &&
                       !element.Is(State::kEditable);
  const bool asks_page = step_.quirks().layering == Layering::kAskPage;
  const bool names_page = hit.empty() && holders.front().role == "document";
  if (names_page && is_leaf && asks_page && !found_cover_) return true;
  // What only adorns its holder takes no click of its own.
  const bool adorns =
      element.HasRole({"text", "image", "generic"}) && !element.Is(State::kFocusable);
  return hit.empty() && adorns &&
         (holders.front().HasRole({"button", "link", "tab", "option", "menuitem"}) ||
          (shared == 1 && element.role == "text"));
}

std::string Covers::Describe(const Handle& cover) {
  if (std::ranges::count(line_, cover, &Facts::handle) > 0) {
    return "something that the page leaves out of its tree";
  }
  const std::vector<Facts> named = step_.Search({cover}, Detail::kShown, [](const Facts& facts) {
    return !facts.name.empty() || (!facts.text.empty() && !facts.Is(State::kEditable));
  });
  if (named.empty()) return "an overlay with no name";
  Facts first = named.front();
  if (first.name.empty()) first.name = first.text;
  return first.handle == cover ? Mention(first) : absl::StrCat("an overlay with ", Mention(first));
}

}  // namespace backseat

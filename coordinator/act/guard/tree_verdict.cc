#include "coordinator/act/guard/tree_verdict.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <string_view>
#include <vector>

#include "common/model/elements.h"
#include "common/model/geometry.h"

namespace backseat {
namespace {

using ipc::v1::Node;
using Nodes = std::span<const Node>;

// How many nodes on each side stand for the row of a target that has no place in view.
constexpr size_t kNeighboursOutOfView = 4;
// What is added to a text lies just beyond its old bounds.
constexpr double kWidestLetter = 16;

bool Speaks(const Node& node) {
  // A browser's tab names the memory that its page takes.
  static constexpr std::array kRestless = {"progressbar", "scrollbar", "tab",
                                           "timer",       "tooltip",   "window"};
  const v1::Element& element = node.element();
  const bool has_words = !element.name().empty() || !element.value().empty();
  return has_words && std::ranges::count(kRestless, element.role()) == 0;
}

bool SameWords(const v1::Element& a, const v1::Element& b) {
  return a.role() == b.role() && a.name() == b.name() && a.value() == b.value();
}

bool IsSwitchedOn(const v1::Element& element) {
  // In a menu, what is selected is what is hovered.
  return HasState(element, "checked") || HasState(element, "pressed") ||
         (HasState(element, "selected") && !element.role().starts_with("menu"));
}

// The nodes that speak before or after one, the nearest first. Its own are left out.
std::vector<const Node*> Neighbours(Nodes nodes, size_t index, bool before) {
  std::vector<const Node*> found;
  if (before) {
    for (size_t i = index; i-- > 0;) {
      if (Speaks(nodes[i])) found.push_back(&nodes[i]);
    }
    return found;
  }
  size_t i = index + 1;
  while (i < nodes.size() && nodes[i].depth() > nodes[index].depth()) ++i;
  for (; i < nodes.size(); ++i) {
    if (Speaks(nodes[i])) found.push_back(&nodes[i]);
  }
  return found;
}

bool IsInRow(const Node& node, size_t distance, const TargetContext& context) {
  if (context.target.empty()) return distance < kNeighboursOutOfView;
  const std::optional<DesktopRect> place = PlaceOf(node);
  return place && context.row.Contains(place->Center()) && place->height <= 2 * context.row.height;
}

}  // namespace

bool HasUnseenParts(Nodes observed, const TargetContext& context) {
  if (!context.node) return false;
  return context.target.empty() ||
         std::ranges::any_of(
             observed.subspan(context.scope.begin, context.scope.end - context.scope.begin),
             [](const Node& node) {
               return Speaks(node) && HasState(node.element(), "offscreen");
             });
}

bool TreeComparison::IsExcused(const Node& node) const {
  const std::optional<DesktopRect> place = PlaceOf(node);
  if (!place) return false;
  const auto touches = [&](const DesktopRect& area) {
    return Overlap(Grown(area, kWidestLetter, 2), *place);
  };
  return std::ranges::any_of(elsewhere, touches) ||
         (!disturbed && std::ranges::none_of(doubts, touches));
}

const Node* TreeComparison::ChangeInRow(const TargetContext& context, size_t was, size_t is) const {
  if (context.point && !DesktopRect::From(now[is].element().bounds()).Contains(*context.point))
    return &observed[was];
  for (const bool before : {true, false}) {
    const auto then = Neighbours(observed, was, before);
    const auto later = Neighbours(now, is, before);
    for (size_t i = 0; i < then.size() && IsInRow(*then[i], i, context); ++i) {
      const bool same = i < later.size() && SameWords(then[i]->element(), later[i]->element());
      if (!same && !IsExcused(*then[i])) return then[i];
    }
  }
  return nullptr;
}

bool TreeComparison::Differs(const Node& was, const Node& is, const TargetContext& context) const {
  // A list that scrolls may show other records in the same nodes.
  if (disturbed && Overlap(context.list, PlaceOf(was).value_or(DesktopRect()))) return false;
  return (Speaks(was) && !SameWords(was.element(), is.element())) ||
         (!disturbed && IsSwitchedOn(was.element()) != IsSwitchedOn(is.element()));
}

bool TreeComparison::IsReplaced(const Node& was) const {
  const std::optional<DesktopRect> place = PlaceOf(was);
  return std::ranges::any_of(now, [&](const Node& other) {
    return SameWords(was.element(), other.element()) &&
           (disturbed || !place || std::abs(other.element().bounds().y() - place->y) < 2);
  });
}

const Node* TreeComparison::FirstChange(const TargetContext& context) const {
  std::map<std::string_view, size_t> live;
  for (size_t i = 0; i < now.size(); ++i) live.emplace(now[i].handle(), i);
  for (size_t i = 0; i < observed.size(); ++i) {
    const Node& node = observed[i];
    const auto same = live.find(node.handle());
    if (i == context.node) {
      if (same == live.end()) continue;
      if (const Node* changed = ChangeInRow(context, i, same->second)) return changed;
      if (disturbed) continue;
    }
    const bool in_scope = context.scope.Has(i);
    const bool bears = in_scope || context.Reaches(PlaceOf(node).value_or(DesktopRect()));
    if (!bears || !(Speaks(node) || IsSwitchedOn(node.element())) || IsExcused(node)) continue;
    const bool changed = same != live.end() ? Differs(node, now[same->second], context)
                                            : (!disturbed || in_scope) && !IsReplaced(node);
    if (changed) return &node;
  }
  return nullptr;
}

}  // namespace backseat

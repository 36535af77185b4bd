#include "coordinator/guard/tree_verdict.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <string_view>
#include <vector>

#include "common/element_states.h"
#include "common/rect_clusters.h"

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

const Node* TreeComparison::FirstChange(const TargetContext& context) const {
  std::map<std::string_view, size_t> live;
  for (size_t i = 0; i < now.size(); ++i) live.emplace(now[i].handle(), i);
  const auto is_excused = [&](const Node& node) {
    const std::optional<DesktopRect> place = PlaceOf(node);
    const auto touches = [&](const DesktopRect& area) {
      return Overlap(Grown(area, kWidestLetter, 2), *place);
    };
    return place && (std::ranges::any_of(elsewhere, touches) ||
                     (!disturbed && std::ranges::none_of(doubts, touches)));
  };

  // Pages reuse a row's controls for another record, so the row goes by order and not by identity.
  if (const auto target = context.node ? live.find(observed[*context.node].handle()) : live.end();
      target != live.end()) {
    const Node& was = observed[*context.node];
    if (context.point &&
        !DesktopRect::From(now[target->second].element().bounds()).Contains(*context.point))
      return &was;
    for (const bool before : {true, false}) {
      const auto then = Neighbours(observed, *context.node, before);
      const auto later = Neighbours(now, target->second, before);
      for (size_t i = 0; i < then.size() && IsInRow(*then[i], i, context); ++i) {
        if (is_excused(*then[i])) continue;
        if (i >= later.size() || !SameWords(then[i]->element(), later[i]->element()))
          return then[i];
      }
    }
  }

  for (size_t i = 0; i < observed.size(); ++i) {
    const Node& node = observed[i];
    const std::optional<DesktopRect> place = PlaceOf(node);
    const bool in_context = context.scope.Has(i) || (place && context.Reaches(*place));
    if (!in_context || !(Speaks(node) || IsSwitchedOn(node.element())) || is_excused(node) ||
        (disturbed && i == context.node))
      continue;
    if (const auto same = live.find(node.handle()); same != live.end()) {
      const v1::Element& element = now[same->second].element();
      // A list that scrolls may show other records in the same nodes.
      if (disturbed && context.list.Contains(place.value_or(DesktopRect()).Center())) continue;
      if ((Speaks(node) && !SameWords(node.element(), element)) ||
          (!disturbed && IsSwitchedOn(node.element()) != IsSwitchedOn(element)))
        return &node;
    } else if ((!disturbed || context.scope.Has(i)) && i != context.node) {
      const auto replaces = [&](const Node& other) {
        return SameWords(node.element(), other.element()) &&
               (disturbed || !place || std::abs(other.element().bounds().y() - place->y) < 2);
      };
      if (std::ranges::none_of(now, replaces)) return &node;
    }
  }
  return nullptr;
}

}  // namespace backseat

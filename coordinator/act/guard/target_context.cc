#include "coordinator/act/guard/target_context.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "common/model/action_traits.h"
#include "common/model/app_filter.h"
#include "common/model/elements.h"
#include "common/model/geometry.h"
#include "common/model/key_chord.h"
#include "coordinator/windows/window_selector.h"

namespace backseat {
namespace {

using ipc::v1::Node;
using Nodes = std::span<const Node>;

// In desktop units, each way from the target.
constexpr double kNearAcross = 720;
constexpr double kNearDown = 360;
constexpr double kRowReach = 16;
constexpr double kColumnReach = 160;
// A smaller window may have no bars.
constexpr double kLowestWithTopBars = 560;
constexpr double kLowestWithStatusBar = 440;
constexpr double kTallestTopBars = 160;
constexpr double kTallestStatusBar = 36;
// What is taller is a pane or a document, and has no row.
constexpr double kTallestInRow = 120;

bool HasRole(const Node& node, std::initializer_list<const char*> roles) {
  return std::ranges::count(roles, node.element().role()) > 0;
}

bool IsGroup(const Node& node) { return HasRole(node, {"form", "dialog", "alertdialog", "alert"}); }
bool IsItem(const Node& node) {
  return HasRole(node, {"row", "listitem", "treeitem", "option", "article"});
}

NodeRange SubtreeOf(Nodes nodes, size_t index) {
  size_t end = index + 1;
  while (end < nodes.size() && nodes[end].depth() > nodes[index].depth()) ++end;
  return {index, end};
}

// The node, and then its ancestors.
std::vector<size_t> LineOf(Nodes nodes, size_t index) {
  std::vector<size_t> line = {index};
  for (size_t i = index; i-- > 0;) {
    if (nodes[i].depth() < nodes[line.back()].depth()) line.push_back(i);
  }
  return line;
}

// The nodes at a point, the smallest first. The tree does not say which of them covers which.
std::vector<size_t> NodesAt(Nodes nodes, DesktopPoint point) {
  std::vector<size_t> found;
  for (size_t i = nodes.size(); i-- > 0;) {
    if (PlaceOf(nodes[i]).value_or(DesktopRect()).Contains(point)) found.push_back(i);
  }
  std::ranges::stable_sort(
      found, {}, [&](size_t i) { return DesktopRect::From(nodes[i].element().bounds()).Area(); });
  return found;
}

void AddGroup(const Node& node, TargetContext& context) {
  if (const std::optional<DesktopRect> place = PlaceOf(node)) context.groups.push_back(*place);
}

DesktopRect BandOf(const DesktopRect& rect, const DesktopRect& window) {
  const DesktopRect across = window.Union(rect);
  return {across.x, rect.y, across.width, rect.height};
}

// Other rows are beside the point only where each stands for a thing of its own: the target is the
// row itself, or a control that the other rows have too. A table can also merely lay out a form.
bool IsOneOfMany(Nodes nodes, std::span<const size_t> inside, size_t item, size_t list) {
  const auto control = std::ranges::find_if(inside, [&](size_t i) {
    return i != item &&
           HasRole(nodes[i], {"button", "link", "checkbox", "radio", "textbox", "combobox"});
  });
  if (control == inside.end()) return true;
  const v1::Element& own = nodes[*control].element();
  const NodeRange all = SubtreeOf(nodes, list);
  const NodeRange own_item = SubtreeOf(nodes, item);
  for (size_t i = all.begin; i < all.end; ++i) {
    const v1::Element& other = nodes[i].element();
    if (!own_item.Has(i) && other.role() == own.role() && other.name() == own.name()) return true;
  }
  return false;
}

// `rivals` lie at the same point as the target.
void AddTree(Nodes nodes, size_t target, std::span<const size_t> rivals, TargetContext& context) {
  const std::vector<size_t> line = LineOf(nodes, target);
  context.node = target;
  for (const size_t i : rivals) {
    if (IsGroup(nodes[i])) AddGroup(nodes[i], context);
  }
  auto item = std::ranges::find_if(line, [&](size_t i) { return IsItem(nodes[i]); });
  // Some toolkits put a table's cells right under it.
  if (item == line.end())
    item = std::ranges::find_if(line,
                                [&](size_t i) { return HasRole(nodes[i], {"cell", "gridcell"}); });
  if (item != line.end() && item + 1 != line.end()) {
    AddGroup(nodes[*item], context);
    const NodeRange inside = SubtreeOf(nodes, *item);
    const bool uncovered = std::ranges::all_of(
        rivals, [&](size_t i) { return inside.Has(i) || std::ranges::count(line, i) > 0; });
    if (uncovered && !context.row.empty() &&
        IsOneOfMany(nodes, {line.begin(), item}, *item, *(item + 1))) {
      context.list = PlaceOf(nodes[*(item + 1)]).value_or(DesktopRect());
    }
    if (IsItem(nodes[*item])) context.scope = inside;
  }
  if (const auto group = std::ranges::find_if(line, [&](size_t i) { return IsGroup(nodes[i]); });
      group != line.end()) {
    AddGroup(nodes[*group], context);
    context.scope = SubtreeOf(nodes, *group);
  }
}

// A command in a bar or a menu works on what is selected, however far away that is.
void AddSelection(Nodes nodes, TargetContext& context) {
  context.region = context.region.Union(context.window);
  context.square = true;
  for (const Node& node : nodes) {
    const std::optional<DesktopRect> place = PlaceOf(node);
    if (place && HasState(node.element(), "selected") && !HasRole(node, {"tab"})) {
      context.groups.push_back(BandOf(*place, context.window));
    }
  }
}

// The document, where that has the focus or the tree names it.
DesktopRect WorkArea(Nodes nodes, const TargetContext& context) {
  DesktopRect area;
  for (const Node& node : nodes) {
    if (HasRole(node, {"document"})) area = area.Union(PlaceOf(node).value_or(DesktopRect()));
  }
  area = area.Union(context.focused);
  const bool found =
      area.Area() >= context.window.Area() / 4 && (!nodes.empty() || context.focused_takes_text);
  return found ? area : BetweenBars(context.window);
}

// On a display, the window that has the point or else the keyboard.
const WindowFacts* WindowOn(const WindowList& list, std::optional<DesktopPoint> point,
                            uint64_t focused) {
  const auto found = std::ranges::find_if(list.windows, [&](const WindowFacts& facts) {
    if (!IsReachable(facts)) return false;
    return point ? DesktopRect::From(facts.window().bounds()).Contains(*point)
                 : facts.window().id() == focused;
  });
  return found != list.windows.end() &&
                 found->window().hidden_reason() == v1::HIDDEN_REASON_UNSPECIFIED
             ? &*found
             : nullptr;
}

TargetContext Around(const Lease& lease, const WindowList& list, const DesktopRect& target,
                     std::optional<DesktopPoint> point) {
  const ipc::v1::Target& seen = lease.info->target;
  const WindowFacts* shown =
      seen.has_display() ? WindowOn(list, point, lease.content->focus.window_id()) : nullptr;
  TargetContext context;
  context.window = shown != nullptr ? DesktopRect::From(shown->window().bounds()) : BoundsOf(seen);
  context.target = target;
  context.point = point;
  context.focused = PlaceOf(lease.content->focus.control()).value_or(DesktopRect());
  const Node& control = lease.content->focus.control();
  context.focused_is_terminal = HasRole(control, {"terminal"});
  context.focused_tells_caret =
      !control.caret().empty() && !HasState(control.element(), "multiline");
  context.focused_takes_text =
      HasState(control.element(), "editable") && !context.focused_is_terminal;
  if ((shown != nullptr ? shown->window() : seen.window()).owner_id() != 0) {
    context.groups.push_back(context.window);
  }
  if (!target.empty() && target.height <= kTallestInRow) {
    context.row =
        BandOf(Grown(target, 0, std::max(0.0, kRowReach - (target.height / 2))), context.window);
  }
  context.region = target.empty() ? context.window : Grown(target, kNearAcross, kNearDown);
  if (!target.empty()) {
    context.column = {target.x - kColumnReach, context.window.y, target.width + (2 * kColumnReach),
                      context.window.height};
    if (lease.content->nodes.empty() && target.bottom() <= BetweenBars(context.window).y)
      AddSelection({}, context);
  }
  if (lease.info->follows_action) context.work_area = WorkArea(lease.content->nodes, context);
  if (shown != nullptr) context.region = context.region.Intersection(context.window);
  return context;
}

bool IsInBarOrMenu(Nodes nodes, size_t index) {
  return std::ranges::any_of(LineOf(nodes, index), [&](size_t i) {
    return HasRole(nodes[i], {"toolbar", "menubar", "menu"});
  });
}

TargetContext ContextOfNode(const Lease& lease, const WindowList& list, const Node& node) {
  const Nodes nodes = lease.content->nodes;
  const auto listed = std::ranges::find(nodes, node.handle(), &Node::handle);
  const DesktopRect shown =
      DesktopRect::From(lease.info->frame.bounds()).Union(BoundsOf(lease.info->target));
  TargetContext context =
      Around(lease, list, PlaceOf(node).value_or(DesktopRect()).Intersection(shown), std::nullopt);
  if (listed == nodes.end()) return context;
  const auto index = static_cast<size_t>(listed - nodes.begin());
  // What is out of view is judged by the tree, and what is in view instead says nothing of it.
  if (context.target.empty()) context.region = {};
  AddTree(nodes, index, {}, context);
  if (IsInBarOrMenu(nodes, index)) AddSelection(nodes, context);
  return context;
}

TargetContext ContextOfKeys(const Lease& lease, const WindowList& list) {
  const ipc::v1::Focus& focus = lease.content->focus;
  TargetContext context = ContextOfNode(lease, list, focus.control());
  if (context.target.empty()) context.region = context.window;
  context.keys = true;
  return context;
}

// Many terminals have no tree.
bool IsTerminal(const v1::Window& window) {
  const std::string app = absl::AsciiStrToLower(absl::StrJoin(IdentityOf(window).names, " "));
  return std::ranges::any_of(std::array{"term", "konsole", "kitty", "alacritty", "rxvt"},
                             [&](const char* part) { return absl::StrContains(app, part); });
}

bool OnlyInterrupts(const v1::ActRequest& request) {
  return std::ranges::all_of(request.actions(), [](const v1::Action& action) {
    if (!PressesOrTypes(action)) return true;
    const absl::StatusOr<Chord> chord = ParseChord(action.press_key().chord());
    return chord.ok() &&
           (*chord == Chord{{}, NamedKey::kEscape} || *chord == Chord{{Modifier::kControl}, U'c'});
  });
}

}  // namespace

bool TargetContext::Holds(const DesktopRect& change) const {
  return Overlap(change, row) || std::ranges::any_of(groups, [&](const DesktopRect& group) {
           return Overlap(change, group);
         });
}

bool TargetContext::Reaches(const DesktopRect& change) const {
  const DesktopPoint gap = GapBetween(change, target);
  const bool in_oval =
      square || target.empty() || std::hypot(gap.x / kNearAcross, gap.y / kNearDown) <= 1;
  const bool near = (in_oval && Overlap(change, region)) || Overlap(change, column);
  return Holds(change) || (near && !list.Covers(change));
}

DesktopRect BetweenBars(const DesktopRect& window) {
  const double top =
      window.height < kLowestWithTopBars ? 0 : std::min(kTallestTopBars, window.height / 6);
  const double bottom = window.height < kLowestWithStatusBar ? 0 : kTallestStatusBar;
  return {window.x, window.y + top, window.width, window.height - top - bottom};
}

std::optional<DesktopRect> PlaceOf(const Node& node) {
  const v1::Element& element = node.element();
  const DesktopRect bounds = DesktopRect::From(element.bounds());
  if (bounds.empty() || HasState(element, "offscreen") || HasState(element, "hidden"))
    return std::nullopt;
  return bounds;
}

std::optional<int> GuardedStep(const v1::ActRequest& request) {
  const auto found = std::ranges::find_if(request.actions(), PressesOrTypes);
  if (request.allow_content_change() || found == request.actions().end()) return std::nullopt;
  return static_cast<int>(found - request.actions().begin());
}

TargetContext ContextAt(const Lease& lease, ImagePoint point, const WindowList& list) {
  const Nodes nodes = lease.content->nodes;
  const DesktopPoint at = ToDesktop(point, lease.info->frame);
  const std::vector<size_t> hits = NodesAt(nodes, at);
  DesktopRect target{at.x, at.y, 1, 1};
  if (!hits.empty() && nodes[hits.front()].element().bounds().height() <= kTallestInRow) {
    target = DesktopRect::From(nodes[hits.front()].element().bounds());
  }
  TargetContext context = Around(lease, list, target, at);
  if (hits.empty()) return context;
  AddTree(nodes, hits.front(), hits, context);
  if (IsInBarOrMenu(nodes, hits.front())) AddSelection(nodes, context);
  return context;
}

std::vector<TargetContext> ContextsOf(const Lease& lease, const v1::ActRequest& request,
                                      const WindowList& list) {
  const Nodes nodes = lease.content->nodes;
  std::vector<TargetContext> contexts;
  // Where a press that names no place lands.
  std::vector<ImagePoint> pointer;
  for (const v1::Action& action : request.actions()) {
    std::vector<ImagePoint> points = PointsOf(action);
    if (!action.drag().drop_observation_id().empty()) points.pop_back();
    if (!points.empty()) pointer = {points.back()};
    if (!PressesOrTypes(action)) continue;
    if (action.has_button_down() || (action.has_click() && !ElementIdOf(action))) points = pointer;
    const auto named = std::ranges::find(nodes, ElementIdOf(action),
                                         [](const Node& node) { return node.element().id(); });
    if (named != nodes.end()) {
      contexts.push_back(ContextOfNode(lease, list, *named));
      const auto drop = std::ranges::find(nodes, action.drag().to_element_id(),
                                          [](const Node& node) { return node.element().id(); });
      if (action.has_drag() && drop != nodes.end()) {
        contexts.push_back(ContextOfNode(lease, list, *drop));
      }
    } else if (!points.empty()) {
      contexts.push_back(ContextAt(lease, points.front(), list));
      if (points.size() > 1) contexts.push_back(ContextAt(lease, points.back(), list));
    } else if (contexts.empty() && (GoesToFocus(action) || action.has_select_menu())) {
      contexts.push_back(ContextOfKeys(lease, list));
      TargetContext& keys = contexts.back();
      keys.interrupts = (keys.focused_is_terminal || IsTerminal(lease.info->target.window())) &&
                        OnlyInterrupts(request);
      if (action.has_select_menu()) AddSelection(nodes, keys);
    } else if (contexts.empty()) {
      contexts.push_back(Around(lease, list, {}, std::nullopt));
    }
  }
  return contexts;
}

}  // namespace backseat

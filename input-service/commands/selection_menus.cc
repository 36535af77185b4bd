#include "input-service/commands/selection_menus.h"

#include <algorithm>
#include <optional>

#include "common/model/action_traits.h"
#include "common/model/key_chord.h"

namespace backseat {
namespace {

std::optional<NamedKey> NamedKeyOf(const v1::Action& action) {
  const absl::StatusOr<Chord> chord =
      ParseChord(action.has_key_down() ? action.key_down().key() : action.press_key().chord());
  const NamedKey* key = chord.ok() ? std::get_if<NamedKey>(&chord->key) : nullptr;
  return key == nullptr ? std::nullopt : std::optional(*key);
}

bool InTerminal(const ipc::v1::Batch& request) {
  return IsTerminal(request.target().window().app()) ||
         request.focus().control().element().role() == "terminal";
}

bool HasState(const v1::Element& element, const char* state) {
  return std::ranges::count(element.states(), state) > 0;
}

bool IsShownItem(const v1::Element& element) {
  return element.role().starts_with("menu") && !HasState(element, "hidden");
}

bool IsLit(const v1::Element& element) {
  return element.focused() || HasState(element, "selected");
}

}  // namespace

bool MayPickFromMenu(const v1::Action& action, const ipc::v1::Batch& request,
                     const KeyContext& scene) {
  if (!scene.read_tree || !UseOf(action, request, scene).presses) return false;
  if (const std::optional<NamedKey> key = NamedKeyOf(action);
      key && (*key == NamedKey::kTab || (*key >= NamedKey::kHome && *key <= NamedKey::kDown))) {
    return false;
  }
  if (scene.popup_open && !NeedsTree(action)) return true;
  // These can open a menu and pick from it in one step.
  return InTerminal(request) && (scene.popup_open || action.has_select_menu() ||
                                 action.has_drag() || (action.has_type_text() && scene.key_held));
}

bool MayPickSelection(const v1::Action& action, const ipc::v1::Batch& request,
                      const ipc::v1::Tree& tree) {
  const auto any = [&](const auto& holds) {
    return std::ranges::any_of(tree.nodes(), holds, &ipc::v1::Node::element);
  };
  const std::vector<ImagePoint> points = PointsOf(action);
  const auto covers = [&](const v1::Element& element, ImagePoint point) {
    return DesktopRect::From(element.bounds()).Contains(ToDesktop(point, request.frame()));
  };
  // A terminal's dialogs have no such item.
  const bool in_terminal =
      InTerminal(request) && (tree.quality() != v1::TREE_QUALITY_COMPLETE ||
                              any([](const v1::Element& one) { return one.role() == "terminal"; }));
  if (in_terminal && action.has_drag()) {
    return any([&](const v1::Element& one) { return IsShownItem(one) && covers(one, points[0]); });
  }
  if (in_terminal) {
    const bool is_english = any([](const v1::Element& one) {
      return IsShownItem(one) && (one.name() == "Edit" || UseOfLabel(one.name()).pastes);
    });
    if (!is_english || action.type_text().text().size() > 1) return true;
  }
  if (NeedsTree(action)) return false;
  const std::optional<NamedKey> key = NamedKeyOf(action);
  const bool takes_lit =
      (key == NamedKey::kEnter || key == NamedKey::kKeypadEnter) &&
      any([](const v1::Element& one) { return one.role().starts_with("menuitem") && IsLit(one); });
  return any([&](const v1::Element& item) {
    if (!IsShownItem(item) || !UseOfLabel(item.name()).pastes_primary) return false;
    if (takes_lit) return IsLit(item);
    // A letter may be its own.
    return points.empty() || covers(item, points.back());
  });
}

}  // namespace backseat

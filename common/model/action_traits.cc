#include "common/model/action_traits.h"

#include "common/model/key_chord.h"

namespace backseat {
namespace {

template <typename Targeted>
std::optional<std::string> OptionalElementId(const Targeted& action) {
  if (!action.has_element_id()) return std::nullopt;
  return action.element_id();
}

template <typename Targeted>
std::vector<ImagePoint> OptionalPoint(const Targeted& action) {
  if (!action.has_point()) return {};
  return {ImagePoint::From(action.point())};
}

}  // namespace

std::string KindName(const v1::Action& action) {
  const auto* field = v1::Action::descriptor()->FindFieldByNumber(action.kind_case());
  return field == nullptr ? "" : std::string(field->name());
}

std::optional<std::string> ElementIdOf(const v1::Action& action) {
  switch (action.kind_case()) {
    case v1::Action::kClick:
      return OptionalElementId(action.click());
    case v1::Action::kMove:
      return OptionalElementId(action.move());
    case v1::Action::kScroll:
      return OptionalElementId(action.scroll());
    case v1::Action::kSetValue:
      return action.set_value().element_id();
    case v1::Action::kSelectText:
      return action.select_text().element_id();
    case v1::Action::kInsertText:
      return action.insert_text().element_id();
    case v1::Action::kIncrement:
      return action.increment().element_id();
    case v1::Action::kDecrement:
      return action.decrement().element_id();
    case v1::Action::kShowContextMenu:
      return action.show_context_menu().element_id();
    case v1::Action::kPerformAction:
      return action.perform_action().element_id();
    default:
      return std::nullopt;
  }
}

std::vector<ImagePoint> PointsOf(const v1::Action& action) {
  switch (action.kind_case()) {
    case v1::Action::kClick:
      return OptionalPoint(action.click());
    case v1::Action::kMove:
      return OptionalPoint(action.move());
    case v1::Action::kScroll:
      return OptionalPoint(action.scroll());
    case v1::Action::kButtonDown:
      return OptionalPoint(action.button_down());
    case v1::Action::kButtonUp:
      return OptionalPoint(action.button_up());
    default:
      break;
  }
  std::vector<ImagePoint> path;
  for (const v1::Point& point : action.drag().path()) path.push_back(ImagePoint::From(point));
  return path;
}

bool GoesToFocus(const v1::Action& action) {
  return action.has_type_text() || action.has_press_key() || action.has_key_down() ||
         action.has_key_up() || action.has_paste();
}

bool PressesOrTypes(const v1::Action& action) {
  if (action.has_move() || action.has_scroll() || action.has_key_up()) return false;
  if (action.has_key_down()) return !ParseModifier(action.key_down().key()).ok();
  return action.has_click() || action.has_button_down() || action.has_drag() ||
         GoesToFocus(action) || NeedsTree(action);
}

bool NeedsTree(const v1::Action& action) {
  return action.has_select_menu() || ElementIdOf(action).has_value();
}

bool CommandsWindow(const v1::Action& action) {
  return action.has_move_window() || action.has_resize_window() || action.has_minimize_window() ||
         action.has_focus_window() || action.has_close_window();
}

bool NeedsLease(const v1::Action& action) {
  return !action.has_restore_window() && !action.has_launch_app() && !action.has_quit_app() &&
         !action.has_write_clipboard();
}

bool IsCommand(const v1::Action& action) {
  return action.has_paste() || CommandsWindow(action) || !NeedsLease(action);
}

Duration PauseOf(const v1::Action& action) {
  return FromProto(action.has_wait() ? action.wait().duration() : action.press_key().hold());
}

}  // namespace backseat

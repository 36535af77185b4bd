#include "common/model/action_traits.h"

#include <algorithm>
#include <array>
#include <span>

#include "common/model/key_chord.h"

namespace backseat {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

// All kinds of action name their elements by fields of these names.
constexpr std::array kIdFields = {"element_id", "to_element_id"};
constexpr std::array kLocatorFields = {"locator", "to_locator"};

const FieldDescriptor* KindOf(const v1::Action& action) {
  return v1::Action::descriptor()->FindFieldByNumber(action.kind_case());
}

// Calls `take` with the action's own message and each of the fields that is set in it.
template <typename Take>
void ForEachSet(const v1::Action& action, std::span<const char* const> names, const Take& take) {
  const FieldDescriptor* kind = KindOf(action);
  if (kind == nullptr) return;
  const Message& body = v1::Action::GetReflection()->GetMessage(action, kind);
  for (const char* name : names) {
    const FieldDescriptor* field = kind->message_type()->FindFieldByName(name);
    if (field != nullptr && body.GetReflection()->HasField(body, field)) take(body, field);
  }
}

template <typename Targeted>
std::vector<ImagePoint> OptionalPoint(const Targeted& action) {
  if (!action.has_point()) return {};
  return {ImagePoint::From(action.point())};
}

}  // namespace

std::string KindName(const v1::Action& action) {
  const FieldDescriptor* kind = KindOf(action);
  return kind == nullptr ? "" : std::string(kind->name());
}

std::optional<std::string> ElementIdOf(const v1::Action& action) {
  std::vector<std::string> ids = ElementIdsOf(action);
  return ids.empty() ? std::nullopt : std::optional(std::move(ids.front()));
}

std::vector<std::string> ElementIdsOf(const v1::Action& action) {
  std::vector<std::string> ids;
  ForEachSet(action, kIdFields, [&](const Message& body, const FieldDescriptor* field) {
    ids.push_back(body.GetReflection()->GetString(body, field));
  });
  return ids;
}

std::vector<const v1::Locator*> LocatorsOf(const v1::Action& action) {
  std::vector<const v1::Locator*> locators;
  ForEachSet(action, kLocatorFields, [&](const Message& body, const FieldDescriptor* field) {
    locators.push_back(
        dynamic_cast<const v1::Locator*>(&body.GetReflection()->GetMessage(body, field)));
  });
  return locators;
}

v1::Action WithElementIds(v1::Action action, const std::vector<std::string>& ids) {
  Message* body = v1::Action::GetReflection()->MutableMessage(&action, KindOf(action));
  const google::protobuf::Descriptor& type = *body->GetDescriptor();
  for (size_t i = 0; i < ids.size(); ++i) {
    body->GetReflection()->ClearField(body, type.FindFieldByName(kLocatorFields.at(i)));
    body->GetReflection()->SetString(body, type.FindFieldByName(kIdFields.at(i)), ids[i]);
  }
  return action;
}

v1::Action WithLocator(v1::Action action, const v1::Locator& locator) {
  Message* body = v1::Action::GetReflection()->MutableMessage(&action, KindOf(action));
  const google::protobuf::Descriptor& type = *body->GetDescriptor();
  body->GetReflection()->ClearField(body, type.FindFieldByName(kIdFields.front()));
  body->GetReflection()
      ->MutableMessage(body, type.FindFieldByName(kLocatorFields.front()))
      ->CopyFrom(locator);
  return action;
}

bool UsesObservation(const v1::Action& action) {
  return ElementIdOf(action) || !PointsOf(action).empty();
}

bool LooksFirst(const v1::Action& action) {
  return !LocatorsOf(action).empty() || action.has_wait_for() || action.has_choose_file();
}

bool Follows(const v1::ActRequest& request) {
  return request.follow() || request.has_window() ||
         std::ranges::any_of(request.actions(), LooksFirst);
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

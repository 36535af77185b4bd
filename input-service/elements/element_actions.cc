#include "input-service/elements/element_actions.h"

#include "absl/strings/str_cat.h"
#include "input-service/elements/choice_actions.h"
#include "input-service/elements/technique.h"
#include "input-service/elements/text_actions.h"

namespace backseat {
namespace {

// Sends a pointer action at the element's present place.
void PointAt(ElementStep& step, const Facts& element, v1::Action action) {
  const std::optional<DesktopPoint> point = step.Aim(element);
  if (!point) return;
  if (action.has_move()) {
    *action.mutable_move()->mutable_point() = point->ToProto();
  } else if (action.has_scroll()) {
    *action.mutable_scroll()->mutable_point() = point->ToProto();
  } else {
    *action.mutable_click()->mutable_point() = point->ToProto();
  }
  step.Send(action);
}

void Click(ElementStep& step, const Facts& element, const v1::Action& action) {
  const std::optional<size_t> press = ActionForClick(action.click(), element);
  if (!press) {
    PointAt(step, element, action);
  } else if (step.Apply(element, change::Invoke{*press})) {
    step.SetCount(1);
  }
}

void ShowContextMenu(ElementStep& step, const Facts& element) {
  if (const auto index = ActionNamed(element, "showmenu");
      index.ok() && step.habits().context_menu_by_action) {
    step.Apply(element, change::Invoke{*index});
    return;
  }
  v1::Action right_click;
  right_click.mutable_click()->set_button(v1::BUTTON_RIGHT);
  PointAt(step, element, right_click);
}

void SetToggle(ElementStep& step, const Facts& element, const std::string& value) {
  const absl::StatusOr<bool> on = ParseToggle(element, value);
  if (!step.Allows(element, on.status())) return;
  const auto is_set = [&](const Facts& facts) {
    return IsOn(facts) == *on && !facts.Is(State::kMixed);
  };
  if (!is_set(element)) {
    v1::Action click;
    click.mutable_click();
    Click(step, element, click);
  }
  step.VerifyThat(element, is_set);
}

void SetNumber(ElementStep& step, const Facts& element, const absl::StatusOr<double>& number) {
  if (!step.Allows(element, number.status())) return;
  step.Apply(element, change::SetNumber{*number});
  step.VerifyThat(element, [&](const Facts& now) {
    return now.number && SameNumber(now.number->current, *number);
  });
}

// Some steppers take no number, but have an action for each direction.
void StepNumber(ElementStep& step, const Facts& element, int direction) {
  const absl::StatusOr<double> next = Stepped(element, direction);
  const auto named = ActionNamed(element, direction > 0 ? "increment" : "decrement");
  if (next.ok() || !named.ok() || element.Is(State::kReadonly)) {
    SetNumber(step, element, next);
  } else if (step.Apply(element, change::Invoke{*named}) && element.number) {
    step.VerifyThat(element, [direction, before = element.number->current](const Facts& now) {
      return now.number && direction * (now.number->current - before) > 0;
    });
  }
}

void SetValue(ElementStep& step, const Facts& element, const std::string& value) {
  const absl::StatusOr<Setting> setting = ChooseSetting(element);
  if (!step.Allows(element, setting.status())) return;
  switch (*setting) {
    case Setting::kToggle:
      SetToggle(step, element, value);
      break;
    case Setting::kChoose:
      ChooseOption(step, element, value);
      break;
    case Setting::kNumber:
      SetNumber(step, element, ParseNumber(element.number.value_or(Number{}), value));
      break;
    case Setting::kText:
      SetText(step, element, value);
      break;
    case Setting::kTypeIntoCell:
      TypeIntoCell(step, element, value);
      break;
  }
}

void Perform(ElementStep& step, const Facts& element, const std::string& name) {
  const absl::StatusOr<size_t> index = ActionNamed(element, name);
  if (step.Allows(element, index.status())) step.Apply(element, change::Invoke{*index});
}

}  // namespace

void ActOn(ElementStep& step, const Facts& element, const v1::Action& action) {
  step.Report(element);
  if (element.Is(State::kDisabled) && !action.has_move() && !action.has_scroll()) {
    step.Unavailable(absl::StrCat(Mention(element), " is disabled"));
    return;
  }
  switch (action.kind_case()) {
    case v1::Action::kClick:
      Click(step, element, action);
      break;
    case v1::Action::kMove:
    case v1::Action::kScroll:
      PointAt(step, element, action);
      break;
    case v1::Action::kShowContextMenu:
      ShowContextMenu(step, element);
      break;
    case v1::Action::kSetValue:
      SetValue(step, element, action.set_value().value());
      break;
    case v1::Action::kSelectText:
      SelectText(step, element, action.select_text());
      break;
    case v1::Action::kInsertText:
      InsertText(step, element, action.insert_text());
      break;
    case v1::Action::kIncrement:
    case v1::Action::kDecrement:
      StepNumber(step, element, action.has_increment() ? 1 : -1);
      break;
    case v1::Action::kPerformAction:
      Perform(step, element, action.perform_action().name());
      break;
    default:
      step.Unavailable("this kind of action names no element");
  }
}

}  // namespace backseat

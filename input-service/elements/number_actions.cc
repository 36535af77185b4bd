#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "input-service/elements/date_parts.h"
#include "input-service/elements/element_actions.h"
#include "input-service/elements/technique.h"

namespace backseat {
namespace {

constexpr int kMaxPresses = 200;

double NumberOf(const Facts& facts) { return facts.number.value_or(Number{}).current; }

void ReadNumberBack(ElementStep& step, const Facts& element, double wanted) {
  step.ReadBack(element, [&](const Facts& now) {
    return JudgeNumber(NumberOf(element), wanted, NumberOf(now));
  });
}

void GiveNumber(ElementStep& step, const Facts& element, const absl::StatusOr<double>& number) {
  if (!step.Allows(element, number.status())) return;
  step.Apply(element, change::SetNumber{*number});
  ReadNumberBack(step, element, *number);
}

// Presses arrows until the focused element has reached or passed the number.
void WalkTo(ElementStep& step, const Facts& element, double wanted) {
  const auto read = [&] { return NumberOf(step.Look(element.handle).value_or(element)); };
  double now = read();
  const bool up = now < wanted;
  for (int presses = 0; !SameNumber(now, wanted) && (now < wanted) == up; ++presses) {
    const double before = now;
    if (presses == kMaxPresses || !step.Press(up ? "Up" : "Down") ||
        !step.Await([&] { return (now = read()) != before; }, 2 * kCatchUpTime)) {
      step.NotApplied(element);
      return;
    }
  }
}

bool IsPartOfDate(ElementStep& step, const Facts& element) {
  return std::ranges::any_of(step.LookAt(step.Ancestors(element.handle), Detail::kPlace),
                             [](const Facts& facts) { return facts.Can(Ability::kSetDate); });
}

void TypeIntoPart(ElementStep& step, const Facts& part, const std::string& text) {
  // A part that has kept the focus would add the digits to those typed before.
  if (Focus(step, part) && step.Press("Backspace")) step.Type(text);
  // It may pass the focus on by itself, which must be over before the next part is looked at.
  step.Await([&] { return PartShows(step.Look(part.handle).value_or(Facts{}), text); });
}

// In the order in which they are shown.
std::vector<Facts> PartsOf(ElementStep& step, const Facts& field) {
  return step.Search(field.children, Detail::kShown,
                     [](const Facts& facts) { return facts.HasRole({"spinbutton", "textbox"}); });
}

}  // namespace

void SetNumber(ElementStep& step, const Facts& element, const std::string& value) {
  const absl::StatusOr<double> number = ParseNumber(element.number.value_or(Number{}), value);
  if (!element.Can(Ability::kStepByKeys)) {
    GiveNumber(step, element, number);
  } else if (IsPartOfDate(step, element)) {
    const absl::StatusOr<std::string> text = PlanPart(element, value);
    if (!step.Allows(element, text.status())) return;
    TypeIntoPart(step, element, *text);
    step.ReadBack(element, [&](const Facts& now) {
      return PartShows(now, *text) ? Uptake::kExact : Uptake::kMissing;
    });
  } else if (element.Is(State::kEditable)) {
    if (value.empty() || step.Allows(element, number.status())) SetText(step, element, value);
  } else if (step.Allows(element, number.status())) {
    if (!SameNumber(NumberOf(element), *number) && Focus(step, element)) {
      WalkTo(step, element, *number);
    }
    ReadNumberBack(step, element, *number);
  }
}

void StepNumber(ElementStep& step, const Facts& element, int direction) {
  const absl::StatusOr<double> next = Stepped(element, direction);
  // Some steppers take no number, but have an action for each direction.
  const auto named = ActionNamed(element, direction > 0 ? "increment" : "decrement");
  if (next.ok() || element.Is(State::kReadonly) ||
      (!named.ok() && !element.Can(Ability::kStepByKeys))) {
    GiveNumber(step, element, next);
    return;
  }
  if (!element.Can(Ability::kStepByKeys)) {
    step.Apply(element, change::Invoke{*named});
  } else if (Focus(step, element)) {
    // The click that gave a slider the focus may have moved it.
    if (element.role == "slider") WalkTo(step, element, NumberOf(element));
    step.Press(direction > 0 ? "Up" : "Down");
  }
  if (!element.number) return;
  step.ReadBack(element, [&](const Facts& now) {
    if (direction * (NumberOf(now) - NumberOf(element)) > 0) return Uptake::kExact;
    const bool is_same = NumberOf(now) == NumberOf(element) && now.text == element.text;
    return is_same ? Uptake::kMissing : Uptake::kOther;
  });
}

void SetDate(ElementStep& step, const Facts& field, const std::string& value) {
  const std::vector<Facts> parts = PartsOf(step, field);
  const absl::StatusOr<std::vector<PartEntry>> entries = PlanDate(parts, value);
  if (!step.Allows(field, entries.status())) return;
  // A field's limits may leave a part one value only.
  const auto is_fixed = [&](const PartEntry& entry) {
    return parts[entry.index].Is(State::kReadonly) || parts[entry.index].Is(State::kDisabled);
  };
  for (const PartEntry& entry : *entries) {
    if (is_fixed(entry) && !PartShows(parts[entry.index], entry.text)) {
      step.Unavailable(absl::StrCat(Mention(parts[entry.index]), " is read-only"));
    }
  }
  for (const PartEntry& entry : *entries) {
    // A part grows and shrinks with its text, and moves the others.
    const std::optional<Facts> part = step.Look(parts[entry.index].handle);
    if (part && !is_fixed(entry)) TypeIntoPart(step, *part, entry.text);
  }
  step.ReadBack(field, [&](const Facts& now) {
    const std::vector<Facts> shown = PartsOf(step, now);
    const bool holds = std::ranges::all_of(*entries, [&](const PartEntry& entry) {
      return entry.index < shown.size() && PartShows(shown[entry.index], entry.text);
    });
    return holds ? Uptake::kExact : Uptake::kMissing;
  });
}

}  // namespace backseat

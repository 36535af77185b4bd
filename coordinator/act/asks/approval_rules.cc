#include "coordinator/act/asks/approval_rules.h"

#include "absl/strings/match.h"
#include "common/model/action_traits.h"
#include "common/model/elements.h"
#include "common/model/key_chord.h"
#include "common/model/names.h"

namespace backseat {
namespace {

bool IsNamedBy(const ApprovalRule& rule, const std::string& name) {
  return MatchesAny(rule.elements, Tidied(name)) || MatchesAny(rule.elements, PlainName(name));
}

// A page or a form that is called "Payment" is nothing to press.
std::vector<const v1::Element*> NamedElements(const ApprovalRule& rule, const WindowTree& tree) {
  std::vector<const v1::Element*> named;
  for (size_t i = 0; i < tree.nodes.size(); ++i) {
    const v1::Element& element = tree.nodes[i].element();
    const bool is_leaf =
        i + 1 == tree.nodes.size() || tree.nodes[i + 1].depth() <= tree.nodes[i].depth();
    if ((is_leaf || IsWidget(element)) && IsNamedBy(rule, element.name()))
      named.push_back(&element);
  }
  return named;
}

// A click on an element lands in its middle.
bool LandsOn(const v1::ProposedStep& step, const v1::Element& element) {
  constexpr double kBorder = 4;
  const DesktopRect bounds = Grown(DesktopRect::From(element.bounds()), kBorder, kBorder);
  const auto holds = [&](const v1::Point& point) {
    return bounds.Contains(DesktopPoint::From(point));
  };
  const auto holds_middle = [&](const v1::Element& named) {
    return named.has_bounds() && bounds.Contains(DesktopRect::From(named.bounds()).Center());
  };
  return element.has_bounds() &&
         (step.points().empty() ? std::ranges::any_of(step.elements(), holds_middle)
                                : std::ranges::any_of(step.points(), holds));
}

// In a text field it changes the text or moves the caret, and nothing else.
bool OnlyEdits(const v1::Action& action) {
  if (action.has_type_text())
    return action.type_text().text().find_first_of("\t\r\n") == std::string::npos;
  const absl::StatusOr<Chord> chord = ParseChord(action.press_key().chord());
  if (!chord.ok()) return action.has_paste() || action.has_key_up();
  const auto* named = std::get_if<NamedKey>(&chord->key);
  if (named != nullptr)
    return chord->modifiers.empty() && *named >= NamedKey::kBackspace && *named <= NamedKey::kRight;
  return *chord == *ParseChord("mod+a") || chord->modifiers.empty();
}

bool IsField(const v1::Element* element) {
  return element != nullptr && HasState(*element, "editable");
}

// Follows a batch, and knows for how long the tree still tells what its steps meet.
class Reach {
 public:
  Reach(const ApprovalRule& rule, const WindowTree& tree)
      : rule_(rule),
        named_(NamedElements(rule, tree)),
        is_known_(tree.complete),
        focus_(tree.focus) {}

  bool Includes(const v1::ProposedStep& step) const {
    const v1::Action& action = step.action();
    if (!PressesOrTypes(action) && !action.has_button_up()) return false;
    if (action.has_select_menu()) {
      return std::ranges::any_of(action.select_menu().path(), std::bind_front(IsNamedBy, rule_));
    }
    if (GoesToFocus(action)) {
      if (IsField(focus_) && OnlyEdits(action)) return IsNamedBy(rule_, focus_->name());
      // Enter may send a form, and a shortcut press any of its buttons.
      return !is_known_ || !named_.empty();
    }
    const auto is_named = [&](const v1::Element& one) { return IsNamedBy(rule_, one.name()); };
    const auto is_hit = [&](const v1::Element* one) { return LandsOn(step, *one); };
    if (std::ranges::any_of(named_, is_hit)) return true;
    if (ElementIdOf(action)) return std::ranges::any_of(step.elements(), is_named);
    return !is_known_ || (step.points().empty() && !named_.empty());
  }

  void Pass(const v1::ProposedStep& step) {
    const v1::Action& action = step.action();
    const v1::Element* element = step.elements().empty() ? nullptr : &step.elements(0);
    if (GoesToFocus(action) && IsField(focus_) && OnlyEdits(action)) return;
    if ((action.has_set_value() || action.has_insert_text()) && IsField(element)) return;
    const bool enters_field =
        action.has_click() && action.click().button() <= v1::BUTTON_LEFT && IsField(element);
    // After a pause, too, the page may have put anything there.
    is_known_ = is_known_ && enters_field;
    focus_ = enters_field && (is_known_ || ElementIdOf(action)) ? element : nullptr;
  }

 private:
  const ApprovalRule& rule_;
  const std::vector<const v1::Element*> named_;
  bool is_known_;
  const v1::Element* focus_;
};

}  // namespace

bool IsOfKind(const ApprovalRule& rule, const v1::Action& action) {
  if (action.has_wait()) return false;
  const auto lists = [&](const std::string& kind) {
    return std::ranges::count(rule.actions, kind) > 0;
  };
  return rule.actions.empty() || lists(KindName(action)) ||
         (!action.type_text().secret().empty() && lists(kTypeSecret));
}

bool MayReach(const ApprovalRule& rule,
              const google::protobuf::RepeatedPtrField<v1::ProposedStep>& steps,
              const WindowTree& tree) {
  Reach reach(rule, tree);
  for (const v1::ProposedStep& step : steps) {
    if (IsOfKind(rule, step.action()) && reach.Includes(step)) return true;
    reach.Pass(step);
  }
  return false;
}

Duration PausesBetweenPresses(const google::protobuf::RepeatedPtrField<v1::Action>& actions) {
  Duration to_last{};
  Duration so_far{};
  for (bool pressed = false; const v1::Action& action : actions) {
    if (PressesOrTypes(action)) {
      pressed = true;
      to_last = so_far;
    }
    if (pressed) so_far += PauseOf(action);
  }
  return to_last;
}

bool MayPasteClipboard(const v1::ProposedStep& step) {
  const v1::Action& action = step.action();
  if (const absl::StatusOr<Chord> chord = ParseChord(action.press_key().chord()); chord.ok()) {
    return chord->key == Key(NamedKey::kInsert) ||
           (chord->key == Key(U'v') && !chord->modifiers.empty());
  }
  const auto says_so = [](const std::string& name) {
    return absl::StartsWithIgnoreCase(name, "paste");
  };
  return action.has_key_down() || std::ranges::any_of(action.select_menu().path(), says_so) ||
         std::ranges::any_of(step.elements(), says_so, &v1::Element::name);
}

}  // namespace backseat

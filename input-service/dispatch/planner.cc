#include "input-service/dispatch/planner.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <ranges>

#include "common/base/status_macros.h"
#include "common/base/utf8.h"
#include "common/model/action_traits.h"

namespace backseat {
namespace {

using Kind = Event::Kind;
using Names = google::protobuf::RepeatedPtrField<std::string>;

// Apps start a drag on one motion and follow it on later ones, so a short path is filled in.
constexpr int kFewestDragMoves = 8;
// A place accepts a drop only once the pointer has been over it for some frames.
constexpr int kMovesBeforeDrop = 4;
constexpr Duration kPauseBeforeDrop = std::chrono::milliseconds(25);

absl::StatusOr<ModifierSet> ParseModifiers(const Names& names) {
  ModifierSet modifiers;
  for (const std::string& name : names) {
    ASSIGN_OR_RETURN(const Modifier modifier, ParseModifier(name));
    modifiers.Add(modifier);
  }
  return modifiers;
}

class Planner {
 public:
  Planner(const Pace& pace, const PointMap& to_desktop, DesktopPoint pointer)
      : pace_(pace), to_desktop_(to_desktop) {
    next_.point = pointer;
  }

  absl::Status Add(const v1::Action& action) {
    if (NeedsTree(action)) return absl::InvalidArgumentError("names an element, not a point");
    switch (action.kind_case()) {
      case v1::Action::kClick:
        return AddClick(action.click());
      case v1::Action::kScroll:
        return AddScroll(action.scroll());
      case v1::Action::kDrag:
        return AddDrag(action.drag());
      case v1::Action::kPressKey:
        return AddChord(action.press_key().chord(), PauseOf(action));
      case v1::Action::kKeyDown:
        return AddKey(Kind::kKeyDown, action.key_down().key());
      case v1::Action::kKeyUp:
        return AddKey(Kind::kKeyUp, action.key_up().key());
      case v1::Action::kTypeText:
        AddText(action.type_text().text());
        break;
      case v1::Action::kMove:
        MoveTo(action.move().point()).counts = true;
        break;
      case v1::Action::kButtonDown:
        UseButton(action.button_down().button());
        MoveTo(action.button_down().point());
        Press().counts = true;
        break;
      case v1::Action::kButtonUp:
        AddButtonUp(action.button_up());
        break;
      case v1::Action::kWait:
        Pause(PauseOf(action));
        break;
      default:
        return absl::InvalidArgumentError("has no kind");
    }
    return absl::OkStatus();
  }

  std::vector<Event> Take() {
    if (!pressed_.empty()) LetAppSee();
    for (const Modifier modifier : std::views::reverse(pressed_)) {
      events_.push_back({.kind = Kind::kKeyUp, .key = modifier});
    }
    return std::move(events_);
  }

 private:
  Event& Emit(Kind kind) {
    next_.kind = kind;
    return events_.emplace_back(next_);
  }

  void Pause(Duration duration) {
    if (duration > Duration::zero()) Emit(Kind::kPause).pause = duration;
  }

  Event& MoveTo(const v1::Point& point) {
    next_.point = to_desktop_(point);
    return Emit(Kind::kMove);
  }

  void UseButton(v1::Button button) {
    next_.button = button == v1::BUTTON_UNSPECIFIED ? v1::BUTTON_LEFT : button;
  }

  void LetAppSee() {
    if (pace_.polled && next_.click_number == 1) Emit(Kind::kCatchUp);
    Pause(kPolledPhase);
  }

  // HeldInput adds the keys that are down to all later events.
  void UseModifiers(ModifierSet modifiers, bool as_keys) {
    next_.modifiers = modifiers;
    if (!as_keys) return;
    for (const Modifier modifier :
         {Modifier::kControl, Modifier::kAlt, Modifier::kCommand, Modifier::kShift}) {
      if (!modifiers.Has(modifier) || pace_.held.Has(modifier)) continue;
      events_.push_back({.kind = Kind::kKeyDown, .key = modifier});
      pressed_.push_back(modifier);
    }
    if (!pressed_.empty()) Emit(Kind::kCatchUp);
  }

  absl::Status UseModifiers(const Names& names) {
    ASSIGN_OR_RETURN(const ModifierSet modifiers, ParseModifiers(names));
    UseModifiers(modifiers, pace_.approaches);
    return absl::OkStatus();
  }

  Event& Press() {
    if (pace_.approaches) LetAppSee();
    return Emit(Kind::kButtonDown);
  }

  Event& Release() {
    if (pace_.holds_buttons) LetAppSee();
    return Emit(Kind::kButtonUp);
  }

  // Ends with a move, so that no other pointer can come between that and the release.
  void Linger() {
    for (int i = 0; i < kMovesBeforeDrop; ++i) {
      Pause(kPauseBeforeDrop);
      Emit(Kind::kCatchUp);
      Emit(Kind::kMove);
    }
  }

  absl::Status AddClick(const v1::Click& click) {
    RETURN_IF_ERROR(UseModifiers(click.modifiers()));
    UseButton(click.button());
    MoveTo(click.point());
    for (uint32_t i = 0; i < std::max(click.count(), 1U); ++i) {
      next_.click_number = static_cast<int>(i) + 1;
      // The press counts, because a batch that ends here still lets the button up.
      Press().counts = true;
      // An app that grabs the pointer at a press sees it leave after a background click, and would
      // count anew. So it gets no time for that between the clicks.
      if (pace_.approaches || i + 1 >= click.count()) {
        Release();
      } else {
        Emit(Kind::kButtonUp);
      }
    }
    return absl::OkStatus();
  }

  absl::Status AddScroll(const v1::Scroll& scroll) {
    RETURN_IF_ERROR(UseModifiers(scroll.modifiers()));
    MoveTo(scroll.point());
    next_.counts = true;
    for (int i = 0; i < std::abs(scroll.dy()); ++i) {
      Emit(Kind::kWheel).wheel_dy = scroll.dy() > 0 ? 1 : -1;
    }
    for (int i = 0; i < std::abs(scroll.dx()); ++i) {
      Emit(Kind::kWheel).wheel_dx = scroll.dx() > 0 ? 1 : -1;
    }
    next_.counts = false;
    return absl::OkStatus();
  }

  absl::Status AddDrag(const v1::Drag& drag) {
    if (drag.path_size() < 2) return absl::InvalidArgumentError("has a path of under two points");
    RETURN_IF_ERROR(UseModifiers(drag.modifiers()));
    UseButton(drag.button());
    MoveTo(drag.path(0));
    Press().counts = true;
    const int legs = drag.path_size() - 1;
    const int moves_a_leg = (kFewestDragMoves + legs - 1) / legs;
    int moves = 0;
    for (int leg = 1; leg <= legs; ++leg) {
      const DesktopPoint from = next_.point;
      const DesktopPoint to = to_desktop_(drag.path(leg));
      for (int part = 1; part <= moves_a_leg; ++part) {
        if (moves++ < kFewestDragMoves) Emit(Kind::kCatchUp);
        const double share = static_cast<double>(part) / moves_a_leg;
        next_.point = {std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share)};
        Emit(Kind::kMove).counts = part == moves_a_leg;
      }
    }
    Linger();
    Emit(Kind::kButtonUp);
    return absl::OkStatus();
  }

  void AddButtonUp(const v1::ButtonUp& up) {
    UseButton(up.button());
    if (up.has_point()) {
      MoveTo(up.point());
      Linger();
    }
    (up.has_point() ? Emit(Kind::kButtonUp) : Release()).counts = true;
  }

  absl::Status AddChord(const std::string& text, Duration hold) {
    ASSIGN_OR_RETURN(const Chord chord, ParseChord(text));
    ModifierSet modifiers;
    for (const Modifier modifier : chord.modifiers) modifiers.Add(modifier);
    UseModifiers(modifiers, pace_.polled && !std::holds_alternative<Modifier>(chord.key));
    next_.key = chord.key;
    Emit(Kind::kKeyDown).counts = true;
    Pause(pace_.polled ? std::max(hold, kPolledPhase) : hold);
    Emit(Kind::kKeyUp);
    return absl::OkStatus();
  }

  absl::Status AddKey(Kind kind, const std::string& name) {
    ASSIGN_OR_RETURN(next_.key, ParseKey(name));
    Emit(kind).counts = true;
    return absl::OkStatus();
  }

  void AddText(const std::string& text) {
    char32_t previous = 0;
    for (const char32_t character : DecodeUtf8(text)) {
      if (std::exchange(previous, character) == U'\r' && character == U'\n') {
        // One Enter serves both, and both count, so that sent_count is an index into the text.
        events_.back().counts = true;
        continue;
      }
      const bool breaks_line = character == U'\n' || character == U'\r';
      next_.key = character;
      if (pace_.splits_characters && character > 0xFFFF) {
        next_.key = static_cast<char32_t>(0xD7C0 + (character >> 10U));
        Emit(Kind::kKeyTap);
        next_.key = static_cast<char32_t>(0xDC00 + (character & 0x3FFU));
      }
      if (character == U'\t') next_.key = NamedKey::kTab;
      if (breaks_line) next_.key = NamedKey::kEnter;
      Emit(Kind::kKeyTap).counts = true;
      // Enter may open a dialog, and the rest of the text must not follow it there.
      if (breaks_line) Emit(Kind::kCatchUp);
    }
  }

  const Pace pace_;
  const PointMap& to_desktop_;
  // What the next event starts from.
  Event next_;
  std::vector<Event> events_;
  // The modifier keys that the step has put down.
  std::vector<Modifier> pressed_;
};

}  // namespace

Pace PaceOf(Route route, const ToolkitQuirks& quirks, ModifierSet held) {
  const bool real = route == Route::kForeground;
  const bool polled = quirks.polls;
  return {.holds_buttons = real || quirks.polls_buttons,
          .approaches = real || polled,
          .polled = polled,
          .splits_characters = quirks.cuts_characters,
          .held = held};
}

absl::StatusOr<std::vector<Event>> PlanEvents(const v1::Action& action, const Pace& pace,
                                              const PointMap& to_desktop, DesktopPoint pointer) {
  Planner planner(pace, to_desktop, pointer);
  RETURN_IF_ERROR(planner.Add(action));
  return planner.Take();
}

}  // namespace backseat

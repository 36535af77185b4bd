#include "input-service/planner.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "common/action_traits.h"
#include "common/status_macros.h"
#include "common/utf8.h"

namespace backseat {
namespace {

using Kind = Event::Kind;
using Names = google::protobuf::RepeatedPtrField<std::string>;

// An app that polls the real button once a frame must see it both up and down.
constexpr Duration kPolledPhase = std::chrono::milliseconds(40);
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
  Planner(Route route, const PointMap& to_desktop, DesktopPoint pointer)
      : polled_(route == Route::kForeground), to_desktop_(to_desktop) {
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

  std::vector<Event> Take() { return std::move(events_); }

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

  Event& Press() {
    if (polled_) Pause(kPolledPhase);
    return Emit(Kind::kButtonDown);
  }

  Event& Release() {
    if (polled_) Pause(kPolledPhase);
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
    ASSIGN_OR_RETURN(next_.modifiers, ParseModifiers(click.modifiers()));
    UseButton(click.button());
    MoveTo(click.point());
    for (uint32_t i = 0; i < std::max(click.count(), 1U); ++i) {
      next_.click_number = static_cast<int>(i) + 1;
      // The press counts, because a batch that ends here still lets the button up.
      Press().counts = true;
      Release();
    }
    return absl::OkStatus();
  }

  absl::Status AddScroll(const v1::Scroll& scroll) {
    ASSIGN_OR_RETURN(next_.modifiers, ParseModifiers(scroll.modifiers()));
    MoveTo(scroll.point());
    next_.counts = true;
    for (int i = 0; i < std::abs(scroll.dy()); ++i) {
      Emit(Kind::kWheel).wheel_dy = scroll.dy() > 0 ? 1 : -1;
    }
    for (int i = 0; i < std::abs(scroll.dx()); ++i) {
      Emit(Kind::kWheel).wheel_dx = scroll.dx() > 0 ? 1 : -1;
    }
    return absl::OkStatus();
  }

  absl::Status AddDrag(const v1::Drag& drag) {
    if (drag.path_size() < 2) return absl::InvalidArgumentError("has a path of under two points");
    ASSIGN_OR_RETURN(next_.modifiers, ParseModifiers(drag.modifiers()));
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
    Release();
    return absl::OkStatus();
  }

  void AddButtonUp(const v1::ButtonUp& up) {
    UseButton(up.button());
    if (up.has_point()) {
      MoveTo(up.point());
      Linger();
    }
    Release().counts = true;
  }

  absl::Status AddChord(const std::string& text, Duration hold) {
    ASSIGN_OR_RETURN(const Chord chord, ParseChord(text));
    for (const Modifier modifier : chord.modifiers) next_.modifiers.Add(modifier);
    next_.key = chord.key;
    Emit(Kind::kKeyDown).counts = true;
    Pause(hold);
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
      if (character == U'\t') next_.key = NamedKey::kTab;
      if (breaks_line) next_.key = NamedKey::kEnter;
      Emit(Kind::kKeyTap).counts = true;
      // Enter may open a dialog, and the rest of the text must not follow it there.
      if (breaks_line) Emit(Kind::kCatchUp);
    }
  }

  const bool polled_;
  const PointMap& to_desktop_;
  // What the next event starts from.
  Event next_;
  std::vector<Event> events_;
};

}  // namespace

absl::StatusOr<std::vector<Event>> PlanEvents(const v1::Action& action, Route route,
                                              const PointMap& to_desktop, DesktopPoint pointer) {
  Planner planner(route, to_desktop, pointer);
  RETURN_IF_ERROR(planner.Add(action));
  return planner.Take();
}

}  // namespace backseat

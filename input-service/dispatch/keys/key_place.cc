#include "input-service/dispatch/keys/key_place.h"

#include <algorithm>
#include <utility>

#include "common/base/utf8.h"
#include "common/model/action_traits.h"
#include "input-service/dispatch/target_checks.h"

namespace backseat {
namespace {

// A text goes key by key at first, then word by word. Checks that take longer than they are allowed
// become rarer, and in the end leave the control out, so that a long text meets its deadline.
constexpr size_t kFewestSingleKeys = 3;
constexpr Duration kTimeForSingleKeys = std::chrono::milliseconds(150);
constexpr Duration kTimeForWords = std::chrono::seconds(3);
constexpr Duration kTimeForWordsPerKey = std::chrono::milliseconds(1);
constexpr Duration kTimeForControl = std::chrono::seconds(10);
constexpr Duration kTimeForControlPerKey = std::chrono::milliseconds(4);

// An app that is always at work is not waited for longer.
constexpr Duration kPatienceForRest = std::chrono::milliseconds(300);
// A new window is sized first, and shown after that.
constexpr int kRoundsWithWindowManager = 2;
// How long the focus may take to leave a field: after any step, and after one that is known for it.
constexpr Duration kPatienceForMove = std::chrono::milliseconds(300);
constexpr Duration kPatienceForKnownMove = std::chrono::milliseconds(1500);

bool EndsLine(char32_t key) { return key == U'\t' || key == U'\n'; }

std::u32string KeysOf(const std::string& text) {
  std::u32string keys;
  char32_t previous = 0;
  for (const char32_t character : DecodeUtf8(text)) {
    if (std::exchange(previous, character) == U'\r' && character == U'\n') continue;
    keys += character == U'\r' ? U'\n' : character;
  }
  return keys;
}

// Some toolkits take one character as two events.
size_t CountKeys(std::span<const Event> events) {
  return std::ranges::count(events, true, &Event::counts);
}

// `keys` is the rest of a text. A burst ends before each key that can press a button or move the
// focus. The last character of a line goes alone, so that a move which is seen after it is known
// to have come after all the others.
size_t LengthOfBurst(std::u32string_view keys, bool by_words) {
  const size_t line = std::ranges::find_if(keys, EndsLine) - keys.begin();
  if (line <= 1) return 1;
  return std::min(line - 1, by_words ? keys.find(U' ', 1) : line);
}

Duration PatienceAfter(const Chord& chord) {
  if (const auto* named = std::get_if<NamedKey>(&chord.key)) {
    const bool edits = *named >= NamedKey::kBackspace && *named <= NamedKey::kDown;
    return edits ? Duration() : kPatienceForMove;
  }
  const auto* character = std::get_if<char32_t>(&chord.key);
  const bool is_shortcut =
      std::ranges::any_of(chord.modifiers, [](Modifier held) { return held != Modifier::kShift; });
  if (character == nullptr || !is_shortcut) return {};
  const auto is_among = [&](std::u32string_view letters) {
    return letters.find(*character) != std::u32string_view::npos;
  };
  // Select all, the clipboard, undo and styles; then find, replace, locations, palettes and tabs.
  if (is_among(U"acvxyzbiu")) return {};
  return is_among(U"fhlkpt") ? kPatienceForKnownMove : kPatienceForMove;
}

}  // namespace

KeyPlace::KeyPlace(const ipc::v1::Batch& request, WindowSystem& system, Elements& elements,
                   const HaltCheck& must_halt)
    : request_(request),
      system_(system),
      elements_(elements),
      must_halt_(must_halt),
      control_(request.target().has_window() && !request.target().for_person()
                   ? elements.FollowFocus(request.target().window())
                   : nullptr,
               request.focus().control().handle(), SystemClock(), must_halt,
               [this] { return IsShared(); }) {}

std::optional<Halt> KeyPlace::BeforeStep(const v1::Action& action) {
  if (action.has_move() || request_.target().for_person()) return std::nullopt;
  const bool is_first = std::exchange(step_, &action) == nullptr;
  if (!GoesToFocus(action)) {
    // A step into the window says that keys are meant for it, whatever has opened so far.
    known_windows_.reset();
    mover_ = &action;
  }
  if (!known_windows_ && !on_display() && std::ranges::any_of(request_.actions(), GoesToFocus)) {
    known_windows_ = system_.Look(request_.target()).value_or(TargetState{}).app_windows;
  }
  if (!is_first || !GoesToFocus(action)) return std::nullopt;
  const ipc::v1::Focus& observed = request_.focus();
  if (on_display()) return CheckKeyboardIsWith(observed.window_id());
  if (!observed.has_control() && !request_.has_guarded()) return std::nullopt;
  return elements_.CheckFocus(request_.target().window(), observed);
}

Awaited KeyPlace::AwaitedAfter(const v1::Action& action) const {
  Awaited awaited{std::nullopt, kPatienceForMove};
  if (action.has_press_key()) {
    const absl::StatusOr<Chord> chord = ParseChord(action.press_key().chord());
    if (chord.ok()) awaited.patience = PatienceAfter(*chord);
    // One key may be the second half of a shortcut.
    awaited.needs_field = awaited.patience == kPatienceForKnownMove && text_.size() != 1;
  }
  if (const std::vector<ImagePoint> points = PointsOf(action); !points.empty()) {
    awaited.point = ToDesktop(points.front(), request_.frame());
  }
  for (const ipc::v1::Node& node : request_.elements()) {
    if (node.element().id() == ElementIdOf(action) && node.element().has_bounds()) {
      awaited.point = DesktopRect::From(node.element().bounds()).Center();
    }
  }
  return awaited;
}

bool KeyPlace::IsShared() {
  if (!known_windows_ || known_windows_->empty()) return false;
  const TargetState now = system_.Look(request_.target()).value_or(TargetState{});
  return now.quirks.shares_focus &&
         std::ranges::count(*known_windows_, system_.FocusedWindow()) > 0;
}

// Each key of the person's takes the focus from the control, which may lose its place or its text
// by that. So a text goes only where it can be followed.
std::optional<Halt> KeyPlace::CheckFollowable() {
  if (!is_own_step() || text_.empty() || !control_.names_no_control() || !IsShared() ||
      !system_.Look(request_.target()).value_or(TargetState{}).quirks.names_focus) {
    return std::nullopt;
  }
  return Halt{v1::REASON_PERSON_ACTIVE,
              "the person is in another window of this app, and no control of this one has kept "
              "the focus; click a field in the same batch, or try again later"};
}

std::optional<Halt> KeyPlace::FindControl(const v1::Action& keys) {
  // A step on an element has seen to the focus itself.
  if (!is_own_step() || keys.has_key_up()) {
    control_.Adopt();
    return std::nullopt;
  }
  if (mover_ == nullptr) return control_.Resume();
  // A lone space or Enter is for whatever the earlier step has reached.
  const bool needs_field =
      step_->has_paste() || text_.find_first_not_of(U" \t\n") != std::u32string::npos;
  if (!needs_field) {
    control_.Adopt();
    return std::nullopt;
  }
  system_.AwaitRest(request_.target().window(), kPatienceForRest, must_halt_);
  RETURN_IF_HALTED(CheckWindows());
  return control_.AwaitField(AwaitedAfter(*mover_));
}

// It holds for the control that the next of its keys would go to.
std::optional<Halt> KeyPlace::CheckFitForSecret() {
  if (step_ == nullptr || step_->type_text().secret().empty() || sent_ >= text_.size())
    return std::nullopt;
  const Facts* field = control_.password_field();
  if (field == nullptr) {
    return Halt{v1::REASON_ACTION_UNAVAILABLE,
                "a secret goes only into a password field, and the app names none as its focus; "
                "click that field first"};
  }
  if (sent_ == 0)
    elements_.KeepSecret(request_.target().window(), *field, step_->type_text().text());
  return std::nullopt;
}

std::optional<Halt> KeyPlace::BeginKeys(const v1::Action& keys, PressDelete press_delete) {
  control_.set_press_delete(std::move(press_delete));
  text_ = KeysOf(keys.type_text().text());
  sent_ = 0;
  last_burst_ = {};
  if (on_display() || request_.target().for_person()) {
    keyboard_window_ = system_.FocusedWindow();
    control_.Adopt();
  } else {
    const std::optional<Halt> moved = FindControl(keys);
    if (!keys.has_key_up()) RETURN_IF_HALTED(CheckWindows());
    RETURN_IF_HALTED(moved);
    RETURN_IF_HALTED(CheckFollowable());
  }
  RETURN_IF_HALTED(CheckFitForSecret());
  began_ = SystemClock().Now();
  return must_halt_();
}

bool KeyPlace::is_own_step() const { return step_ != nullptr && GoesToFocus(*step_); }

bool KeyPlace::HasTimeForWords() const {
  return typing_time_ + (SystemClock().Now() - began_) <
         kTimeForWords + kTimeForWordsPerKey * characters_;
}

size_t KeyPlace::BurstLength(std::span<const Event> rest) {
  // A sink sends only as many characters as it has keycodes for.
  for (size_t i = 0; i < last_burst_.size(); ++i) {
    if (&last_burst_[i] != rest.data()) continue;
    const size_t unsent = CountKeys(last_burst_.subspan(i));
    sent_ -= unsent;
    control_.TakeBack(unsent);
  }
  last_burst_ = {};
  const size_t offered = CountKeys(rest);
  if (sent_ >= text_.size() || offered == 0) return rest.size();

  // One more than can be sent tells whether the line ends there.
  const std::u32string_view keys = std::u32string_view(text_).substr(sent_, offered + 1);
  const bool is_early = (control_.keys_in_place() < kFewestSingleKeys && HasTimeForWords()) ||
                        SystemClock().Now() < began_ + kTimeForSingleKeys;
  // A burst is slow if it binds a keycode, and a step on an element has its own read-back.
  const bool singly = is_early && keys.front() < 0x80 && is_own_step();
  const size_t length = singly ? 1 : LengthOfBurst(keys, HasTimeForWords());
  while (CountKeys(last_burst_) < length) last_burst_ = rest.first(last_burst_.size() + 1);
  control_.Add(keys.substr(0, length));
  sent_ += length;
  characters_ += static_cast<int64_t>(length);
  return last_burst_.size();
}

std::optional<Halt> KeyPlace::BetweenBursts(bool may_have_opened_window) {
  if (request_.target().for_person()) return std::nullopt;
  const Instant start = SystemClock().Now();
  if (checking_time_ > kTimeForControl + kTimeForControlPerKey * characters_) {
    control_.GiveUp();
  }
  std::optional<Halt> moved;
  if (!text_.empty()) {
    moved = control_.Check(sent_ < text_.size() ? text_[sent_] : 0, HasTimeForWords());
  }
  if (may_have_opened_window || HasTimeForWords()) system_.AwaitNewWindows();
  // An app may sleep until the window manager has answered, and only then show its dialog. Without
  // a tree, that window is the only sign.
  if (control_.unchecked() && !on_display() && HasTimeForWords()) {
    for (int round = 0; round < kRoundsWithWindowManager; ++round) {
      const Rest rest = system_.AwaitRest(request_.target().window(), kPatienceForRest, must_halt_);
      if (rest == Rest::kNever) break;
    }
  }
  // A prompt may grab the keyboard, and leave the focus where it is.
  if (on_display()) RETURN_IF_HALTED(CheckPresent(system_.Look(request_.target())));
  const std::optional<Halt> left =
      on_display() ? CheckKeyboardIsWith(keyboard_window_) : CheckWindows();
  checking_time_ += SystemClock().Now() - start;
  RETURN_IF_HALTED(left ? left : moved);
  return CheckFitForSecret();
}

void KeyPlace::EndKeys(StepOutcome& step) {
  const bool is_own_text = is_own_step() && !text_.empty();
  if (is_own_text && !step.halt) step.halt = control_.Finish();
  if (is_own_step() && step_->has_paste() && !step.halt) {
    step.halt = control_.FinishPaste(KeysOf(step_->paste().text()));
  }
  if (is_own_text && !step.halt && control_.verified()) {
    step.result.set_evidence(v1::EVIDENCE_VERIFIED);
  }
  const uint32_t count = step.result.sent_count();
  if (step.halt) step.result.set_sent_count(count - std::min<size_t>(control_.strayed(), count));

  // The first keys of a batch are meant for a control that the observation had to name.
  const bool unobserved = mover_ == nullptr && !has_typed_ && !request_.focus().has_control();
  step.result.set_focus_unchecked(control_.unchecked() || unobserved);
  has_typed_ = true;
  typing_time_ += SystemClock().Now() - began_;
  mover_ = is_own_text && !EndsLine(text_.back()) ? nullptr : step_;
}

std::optional<Halt> KeyPlace::CheckWindows() {
  const std::optional<TargetState> now = system_.Look(request_.target());
  RETURN_IF_HALTED(CheckPresent(now));
  if (!now) return std::nullopt;
  if (now->blocked) {
    return Halt{v1::REASON_FOCUS_CHANGED,
                "a modal dialog has opened over the window; observe the dialog"};
  }
  if (!known_windows_) known_windows_ = now->app_windows;
  const auto is_known = [&](uint64_t id) { return std::ranges::count(*known_windows_, id) > 0; };
  if (std::ranges::all_of(now->app_windows, is_known)) return std::nullopt;
  return Halt{v1::REASON_FOCUS_CHANGED,
              "the app has opened another window, which may take the keys; list the windows, and "
              "observe the one that is meant"};
}

std::optional<Halt> KeyPlace::CheckKeyboardIsWith(uint64_t window) {
  if (system_.FocusedWindow() == window) return std::nullopt;
  return Halt{v1::REASON_FOCUS_CHANGED, "the keyboard went to another window; observe again"};
}

}  // namespace backseat

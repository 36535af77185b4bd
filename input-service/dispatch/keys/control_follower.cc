#include "input-service/dispatch/keys/control_follower.h"

#include <algorithm>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "common/base/utf8.h"
#include "input-service/dispatch/keys/focus_moves.h"
#include "input-service/elements/tree_reader.h"

namespace backseat {
namespace {

using std::chrono::milliseconds;

constexpr Duration kPollInterval = milliseconds(3);
constexpr Duration kSearchInterval = milliseconds(15);
// Counted and not timed, since a busy machine delays the app's answers along with its frames.
constexpr int kLooksForFocus = 3;
// For a field to appear, or to show what was typed where a wrong guess would do harm.
constexpr Duration kLongWait = milliseconds(2000);
// For a field that may have dropped a character on purpose, and for a key's effect in a page.
constexpr Duration kShortWait = milliseconds(400);
// For a page's control that may never show anything.
constexpr Duration kGlance = milliseconds(80);
// For an address bar to look through the history, and a file chooser through the folder. GTK's
// drops an Enter that comes sooner.
constexpr Duration kCompletionWait = milliseconds(250);
// A page that has changed nothing for some frames has dealt with its keys.
constexpr Duration kQuietTime = milliseconds(40);
// In bytes. A longer text takes too long to read after each word.
constexpr size_t kLongestReadBack = 32'000;

bool IsMover(char32_t key) { return key == U'\t' || key == U'\n'; }
bool Presses(char32_t key) { return key == U' ' || key == U'\n'; }

Halt MovedTo(const Control& control) {
  return {v1::REASON_FOCUS_CHANGED,
          absl::StrCat("the focus has moved to ", Mention(control.facts),
                       control.dialog.empty() ? "" : " in a dialog", "; observe again")};
}

Halt FocusLost() {
  return {v1::REASON_FOCUS_CHANGED, "the control has lost the focus; observe again"};
}

Halt NoFieldCame(const Control& focus) {
  return {v1::REASON_FOCUS_CHANGED,
          absl::StrCat("no field came up for the text, and the focus is on ", Mention(focus.facts),
                       "; click a field first, or observe and send the text by itself")};
}

// A toolkit may give a field the focus before it is laid out, and drop its keys until then.
bool IsReadyField(const Facts& control) {
  return TakesText(control) && control.bounds && control.bounds->width > 1;
}

}  // namespace

ControlFollower::ControlFollower(std::unique_ptr<FocusReader> reader, Handle observed,
                                 const Clock& clock, const HaltCheck& must_halt,
                                 std::function<bool()> is_shared)
    : reader_(std::move(reader)),
      clock_(clock),
      must_halt_(must_halt),
      is_shared_(std::move(is_shared)),
      last_(std::move(observed)) {}

void ControlFollower::GiveUp() {
  reader_.reset();
  place_.reset();
  text_.reset();
  unchecked_ = true;
  verified_ = false;
}

std::optional<Control> ControlFollower::Find() {
  if (!reader_) return std::nullopt;
  absl::StatusOr<std::optional<Control>> found = reader_->Find(last_, kTreeTime);
  if (found.ok()) return *std::move(found);
  reader_.reset();
  return std::nullopt;
}

bool ControlFollower::Holds() {
  if (!reader_) return false;
  const absl::StatusOr<bool> holds = reader_->Holds(last_);
  if (!holds.ok()) reader_.reset();
  return holds.value_or(false);
}

std::optional<TextState> ControlFollower::ReadText(const Facts& control) {
  if (!reader_ || !TakesText(control) || control.HasRole({"terminal", "gridcell"}) ||
      !control.Can(Ability::kSelectText) || control.text.size() > kLongestReadBack) {
    return std::nullopt;
  }
  absl::StatusOr<TextState> text = reader_->ReadText(control.handle);
  if (!text.ok() || text->text.size() > kLongestReadBack) return std::nullopt;
  return *std::move(text);
}

std::optional<std::string> ControlFollower::ReadInnerText() {
  if (!reader_ || !text_ || !text_->is_rich()) return std::nullopt;
  return reader_->ReadInnerText(last_).value_or(std::nullopt);
}

// Returns whether the text or its caret has changed.
bool ControlFollower::Reread() {
  if (!place_ || !text_) return false;
  const std::optional<TextState> now = ReadText(place_->facts);
  if (now) return text_->See(*now);
  text_.reset();
  return false;
}

void ControlFollower::Begin(std::optional<Control> control) {
  unchecked_ = false;
  verified_ = true;
  strayed_ = 0;
  keys_in_place_ = 0;
  Enter(std::move(control));
}

void ControlFollower::Enter(std::optional<Control> control) {
  place_ = std::move(control);
  text_.reset();
  inner_text_.reset();
  typed_.clear();
  mover_ = 0;
  silent_since_.reset();
  overdue_ = false;
  if (!place_) {
    unchecked_ = true;
    verified_ = false;
    return;
  }
  if (std::exchange(last_, place_->facts.handle) != last_) keys_in_place_ = 0;
  if (const std::optional<TextState> before = ReadText(place_->facts)) {
    text_.emplace(place_->facts, *before);
  }
  if (keys_in_place_ == 0) inner_text_ = ReadInnerText();
}

bool ControlFollower::Pause(Instant deadline) {
  return reader_ && clock_.Now() < deadline && !SleepUnlessHalted(kPollInterval, must_halt_);
}

bool ControlFollower::Persists(const std::function<bool()>& fault, Instant since) {
  while (fault()) {
    if (!Pause(since + kLongWait)) return true;
    if (Reread()) since = clock_.Now();
  }
  return false;
}

std::optional<Halt> ControlFollower::Resume() {
  const std::optional<Control> before = place_;
  std::optional<Control> now = Find();
  // A browser that has just been told of the focus takes a moment to hand it to its page.
  const Instant deadline = clock_.Now() + kShortWait;
  const auto is_elsewhere = [&] { return !now || (!last_.empty() && !now->Is(last_)); };
  while (!before && is_elsewhere() && reader_ && reader_->lags() && Pause(deadline)) now = Find();
  // GTK answers at once, but holds back the news of the focus until it has drawn its next frame.
  for (int look = 0; look < kLooksForFocus && !now && reader_ && !reader_->lags(); ++look) {
    RETURN_IF_HALTED(SleepUnlessHalted(kSearchInterval, must_halt_));
    now = Find();
  }

  if (now && !last_.empty() && !now->Is(last_)) {
    if (!before) return MovedTo(*now);
    if (TakesText(before->facts) && IsSuggestion(now->facts)) {
      now = before;
    } else if (!PassesTypingOn(*before, text_ ? text_->text() : U"", *now)) {
      return MovedTo(*now);
    }
  }
  Begin(std::move(now));
  return std::nullopt;
}

void ControlFollower::Adopt() { Begin(Find()); }

std::optional<Halt> ControlFollower::AwaitField(const Awaited& awaited) {
  const Instant start = clock_.Now();
  while (true) {
    std::optional<Control> now = Find();
    const bool is_field = now && IsReadyField(now->facts);
    const bool is_meant = is_field && (awaited.point ? now->facts.bounds->Contains(*awaited.point)
                                                     : !last_.empty() && !now->Is(last_));
    // An app that names no control may never do so.
    const Duration patience = is_field ? awaited.patience : now ? kLongWait : kShortWait;
    if (is_meant || !reader_ || clock_.Now() >= start + patience) {
      // A list may search by what is typed, and a canvas may draw a field of its own.
      if (awaited.needs_field && now && !TakesText(now->facts) &&
          (now->facts.role == "document" || IsPressable(now->facts))) {
        return NoFieldCame(*now);
      }
      Begin(std::move(now));
      overdue_ = !is_field;
      return std::nullopt;
    }
    RETURN_IF_HALTED(SleepUnlessHalted(kSearchInterval, must_halt_));
  }
}

void ControlFollower::Add(std::u32string_view keys) {
  if (IsMover(keys.front())) {
    mover_ = keys.front();
    return;
  }
  typed_ += keys;
  burst_ = keys.size();
  keys_in_place_ += keys.size();
}

void ControlFollower::TakeBack(size_t count) {
  typed_.resize(typed_.size() - std::min(count, typed_.size()));
}

// In a browser the text is the only sign that the page has had the keys, and the tree tells of the
// focus that they moved along with it. Returns whether the control still holds the focus.
bool ControlFollower::AwaitEcho(Duration patience) {
  if (!reader_) return false;
  const bool lags = reader_->lags();
  if (!text_ || !text_->is_plain()) patience = std::min(patience, lags ? kGlance : Duration());
  // Characters that the layout lacks may not all have been sent yet.
  const std::u32string_view last =
      std::u32string_view(typed_).substr(typed_.size() - std::min(burst_, typed_.size()));
  const bool all_sent =
      burst_ == 1 || std::ranges::all_of(last, [](char32_t c) { return c < 0x80; });

  if (!silent_since_) silent_since_ = clock_.Now();
  bool changed = false;
  while (true) {
    if (Reread()) {
      changed = true;
      silent_since_ = clock_.Now();
    }
    const bool holds = Holds();
    const Echo echo = text_ ? text_->Judge(typed_) : Echo::kNothing;
    const bool more_is_due = echo == Echo::kCutShort && all_sent;
    const bool settled = changed && !more_is_due &&
                         (!lags || burst_ == 1 || clock_.Now() >= *silent_since_ + kQuietTime);
    if (echo == Echo::kExact || settled) {
      silent_since_.reset();
      return holds;
    }
    if (!holds) {
      // The text was read before the focus, and may have been a step behind it.
      if (Reread()) silent_since_.reset();
      return false;
    }
    if (!Pause(*silent_since_ + patience)) return true;
  }
}

std::optional<Halt> ControlFollower::Check(char32_t next, bool waits) {
  if (!reader_) GiveUp();
  if (!place_) {
    // The app may name a control by now.
    if (mover_ != 0) Enter(Find());
    return std::nullopt;
  }
  if (mover_ != 0) return CheckAfterMover(waits);

  const bool in_doubt = text_ && text_->Judge(typed_) == Echo::kOther;
  // Keys that ran ahead of a page would keep it too busy to tell of them.
  const bool must_know = Presses(next) || burst_ > 1;
  RETURN_IF_HALTED(CheckAfterCharacters(must_know && !in_doubt ? kLongWait : kShortWait));
  const bool has_words = typed_.find_first_not_of(U' ') != std::u32string::npos;
  if (place_ && has_words && Presses(next) && IsPressable(place_->facts)) {
    return Halt{v1::REASON_FOCUS_CHANGED,
                absl::StrCat("the focus is on ", Mention(place_->facts),
                             ", which the next key of the text would press; click a field first, "
                             "or use press_key")};
  }
  if (!IsMover(next)) return std::nullopt;
  RETURN_IF_HALTED(DropCompletion());
  return JudgeText();
}

// The person's key may have taken the focus and given it back between two looks.
std::optional<Halt> ControlFollower::CheckNotUndone() {
  const bool is_spoilt = text_ && text_->Judge(typed_) == Echo::kOther;
  return is_spoilt && is_shared_() ? JudgeText() : std::nullopt;
}

std::optional<Halt> ControlFollower::CheckAfterCharacters(Duration patience) {
  bool holds = AwaitEcho(patience);
  if (holds && place_ && IsSmallBox(place_->facts) && typed_.size() == 1) {
    // It may pass the focus on a moment later, and would drop a character until then.
    for (const Instant until = clock_.Now() + kShortWait; holds && Pause(until);) holds = Holds();
  }
  if (holds) return CheckNotUndone();
  if (is_shared_()) {
    unchecked_ = true;
    return JudgeText();
  }
  std::optional<Control> now = Find();
  if (!reader_) GiveUp();
  if (!place_ || (now && now->facts.handle == last_)) return std::nullopt;
  // A control that is gone, or whose page stands still, no longer tells what it got.
  const bool is_shown = reader_->IsShown(last_).value_or(true);
  if (!IsExact() && (!is_shown || (now && now->stops_page))) text_.reset();
  if (now && !(TakesText(place_->facts) && IsSuggestion(now->facts) && text_)) {
    return Follow(*std::move(now));
  }

  // With a list of completions open, or no control named, only the text tells where keys go.
  if (!is_shown) return Stop(now ? MovedTo(*now) : FocusLost());
  const Instant deadline = clock_.Now() + kShortWait;
  const auto is_owed = [&] { return silent_since_ && text_ && text_->is_plain(); };
  while (is_owed() && Pause(deadline)) {
    if (Reread()) silent_since_.reset();
  }
  if (is_owed()) return Stop(now ? MovedTo(*now) : FocusLost());
  unchecked_ = unchecked_ || (!now && silent_since_);
  return std::nullopt;
}

std::optional<Halt> ControlFollower::Follow(Control to) {
  if (!place_) return std::nullopt;
  // A browser may tell of the focus before it tells of either control's text.
  const Instant deadline = clock_.Now() + (reader_->lags() ? kShortWait : kGlance);
  bool took_all = false;
  for (bool again = true; again; again = !took_all && Pause(deadline)) {
    Reread();
    took_all = IsExact();
    // The characters may have gone along, as into a search bar that the first of them opened.
    const std::optional<TextState> now = ReadText(to.facts);
    if (!now) continue;
    if (FlowsOn(place_->facts, text_ ? text_->text() : U"", to.facts, *now, typed_)) {
      verified_ = false;
      Enter(std::move(to));
      return std::nullopt;
    }
    std::optional<TypedText> found = TypedText::FoundIn(to.facts, *now, typed_);
    // The next box of a code may hold the same digit from before.
    if (found && (!took_all || typed_.size() > 1)) {
      last_ = to.facts.handle;
      place_ = std::move(to);
      text_ = std::move(found);
      silent_since_.reset();
      return std::nullopt;
    }
  }

  // One key may be a command that opens a field, as a slash is in many apps.
  const bool opened =
      !TakesText(place_->facts) && TakesText(to.facts) && typed_.size() == 1 && !overdue_;
  // Characters that went one at a time had no other box to go to.
  const bool dropped = burst_ == 1 && CountMissing() > 0;
  if (!opened && (dropped || !PassesTypingOn(*place_, text_ ? text_->text() : U"", to))) {
    return Stop(MovedTo(to));
  }
  verified_ = verified_ && took_all && !IsPassword();
  Enter(std::move(to));
  return std::nullopt;
}

std::optional<Halt> ControlFollower::CheckAfterMover(bool waits) {
  Duration patience = text_ && text_->is_plain() ? kShortWait : kGlance;
  // Outside an editor, Tab always moves the focus.
  if (mover_ == U'\t' && place_ && !place_->facts.Is(State::kMultiline)) patience = kLongWait;
  const Instant deadline = clock_.Now() + (waits && reader_->lags() ? patience : Duration());
  const size_t length = text_ ? text_->text().size() : 0;
  const std::optional<TypedText> before = text_;
  std::optional<Control> now;
  const auto has_moved = [&] { return now && now->facts.handle != last_; };
  for (bool again = true; again;) {
    const bool changed = Reread();
    now = Holds() ? place_ : Find();
    again = !has_moved() && !(changed && now) && Pause(deadline);
  }
  const bool must_show = reader_ && (waits || !reader_->lags());
  if (!has_moved() && IsMoverLost(before, must_show)) {
    RETURN_IF_HALTED(JudgeMover(before, must_show));
    now = Holds() ? place_ : Find();
  }
  if (!reader_) GiveUp();
  if (!place_) return std::nullopt;

  if (has_moved() && !MayFollowKey(mover_, *place_, *now)) return MovedTo(*now);
  if (!now && !reader_->IsShown(last_).value_or(true)) return FocusLost();
  const bool went_in = text_ && text_->text().size() > length;
  verified_ = verified_ && (has_moved() || went_in);
  if (!now && went_in && is_shared_()) now = place_;
  Enter(std::move(now));
  return std::nullopt;
}

// A list of completions takes the Tab or Enter that ends a word for itself.
bool ControlFollower::IsMoverLost(const std::optional<TypedText>& before, bool must_show) const {
  if (!before || !text_ || typed_.empty()) return false;
  const Echo echo = text_->JudgeKey(mover_, *before);
  return echo == Echo::kConverted || (must_show && echo == Echo::kNothing);
}

std::optional<Halt> ControlFollower::JudgeMover(const std::optional<TypedText>& before,
                                                bool must_show) {
  const auto is_lost = [&] { return IsMoverLost(before, must_show) && Holds(); };
  if (!Persists(is_lost, clock_.Now())) return std::nullopt;
  RETURN_IF_HALTED(must_halt_());
  strayed_ = 1;
  return Halt{v1::REASON_NOT_APPLIED,
              absl::StrCat(mover_ == U'\n' ? "an Enter of the text broke no line"
                                           : "a Tab of the text put in other characters",
                           ", as when it accepts a completion; observe and correct the last word, "
                           "then paste the rest, or press Escape before each such key")};
}

bool ControlFollower::OffersCompletion() {
  if (text_) return text_->OffersCompletion(typed_);
  // A spreadsheet completes no numbers.
  if (!reader_ || !place_ || typed_.find_first_not_of(U"0123456789.,") == std::u32string::npos) {
    return false;
  }
  const auto cell = reader_->ReadCellEditor(place_->facts).value_or(std::nullopt);
  if (!cell) return false;
  TypedText text(place_->facts, {});
  text.See(*cell);
  return text.OffersCompletion(typed_);
}

std::optional<Halt> ControlFollower::DropCompletion() {
  if (typed_.empty()) return std::nullopt;
  const auto is_offered = [&] { return OffersCompletion(); };
  const bool is_path =
      place_ && !place_->facts.Is(State::kMultiline) && typed_.find(U'/') != std::u32string::npos;
  if (place_ && (place_->is_beside_page || is_path) && text_) {
    const Instant deadline = clock_.Now() + kCompletionWait;
    while (!is_offered() && Pause(deadline)) Reread();
  }
  if (!is_offered()) return std::nullopt;
  if (press_delete_) RETURN_IF_HALTED(press_delete_());
  if (!Persists(is_offered, clock_.Now())) return std::nullopt;
  RETURN_IF_HALTED(must_halt_());
  return Halt{v1::REASON_NOT_APPLIED,
              "the field has added a completion to the text, which Delete did not remove; observe "
              "what it holds, then try set_value or paste"};
}

bool ControlFollower::IsRichAndDeaf() {
  return inner_text_ && text_ && text_->Judge(typed_) == Echo::kNothing &&
         typed_.size() > kLongestCommand && !absl::StrContains(*inner_text_, EncodeUtf8(typed_)) &&
         ReadInnerText() == inner_text_;
}

std::optional<Halt> ControlFollower::JudgeText() {
  if (typed_.empty()) return std::nullopt;
  const auto has_failed = [&] {
    return (text_ && text_->ProvesFailure(typed_)) || IsRichAndDeaf();
  };
  const bool failed = Persists(has_failed, silent_since_.value_or(clock_.Now()));
  // Nothing tells whether a page or a canvas had a use for the keys.
  unchecked_ = unchecked_ || (overdue_ && place_ && !TakesText(place_->facts));
  verified_ = verified_ && place_ && IsExact() && !IsPassword();
  if (!place_ || !failed) return std::nullopt;
  RETURN_IF_HALTED(must_halt_());
  const size_t missing = CountMissing();
  // The count stays as it is, since a page that is only busy will yet take them.
  return Halt{v1::REASON_NOT_APPLIED,
              absl::StrCat(Mention(place_->facts),
                           missing == 0 ? " does not show the text as it was sent"
                                        : absl::StrCat(" does not show the last ", missing,
                                                       " characters that were sent"),
                           "; observe what it holds, then try set_value or paste")};
}

std::optional<Halt> ControlFollower::Finish() {
  if (!reader_) GiveUp();
  if (!place_) return std::nullopt;
  if (mover_ != 0) {
    // Whatever a last Tab or Enter brings up, no key of this text goes there.
    const size_t length = text_ ? text_->text().size() : 0;
    if (text_ && place_->facts.Is(State::kMultiline)) {
      const std::optional<TypedText> before = text_;
      const Instant deadline = clock_.Now() + (reader_->lags() ? kGlance : Duration());
      while (!Reread() && Pause(deadline)) {
      }
      RETURN_IF_HALTED(JudgeMover(before, /*must_show=*/false));
    }
    verified_ = verified_ && text_ && text_->text().size() > length;
    return std::nullopt;
  }
  std::optional<Halt> moved = CheckAfterCharacters(kShortWait);
  if (!moved) RETURN_IF_HALTED(DropCompletion());
  // A move after the last character concerns only the steps that follow.
  return moved && strayed_ > 0 ? moved : JudgeText();
}

std::optional<Halt> ControlFollower::FinishPaste(std::u32string text) {
  if (!text_ || !text_->is_plain()) return std::nullopt;
  typed_ = std::move(text);
  const auto shows_nothing = [&] { return text_ && text_->Judge(typed_) == Echo::kNothing; };
  const Instant deadline = clock_.Now() + kLongWait;
  Reread();
  // A paste may open a dialog, or pass the focus on.
  while (shows_nothing() && (Holds() || is_shared_())) {
    if (!Pause(deadline)) {
      return must_halt_().value_or(
          Halt{v1::REASON_NOT_APPLIED,
               "the field does not show the pasted text; observe what it holds, then try "
               "set_value or type_text"});
    }
    Reread();
  }
  return std::nullopt;
}

bool ControlFollower::IsPassword() const {
  return (place_ && place_->facts.Is(State::kPassword)) || (text_ && text_->is_password());
}

bool ControlFollower::IsExact() const { return text_ && text_->Judge(typed_) == Echo::kExact; }

size_t ControlFollower::CountMissing() const { return text_ ? text_->CountMissing(typed_) : 0; }

Halt ControlFollower::Stop(Halt halt) {
  strayed_ = CountMissing();
  return halt;
}

}  // namespace backseat

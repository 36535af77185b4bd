#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "input-service/dispatch/keys/typed_text.h"
#include "input-service/elements/focus_reader.h"
#include "input-service/step.h"

namespace backseat {

// What an earlier step may be bringing up for a text.
struct Awaited {
  // Where it clicked. A field there is the one meant.
  std::optional<DesktopPoint> point;
  // How long the focus is given to leave the field that has it.
  Duration patience = {};
  // The step is known for bringing up a field, and the text is no use without it.
  bool needs_field = false;
};

// Sends Delete to the focus, and waits until the app has read it.
using PressDelete = std::function<std::optional<Halt>()>;

// Follows the control that a batch's keys go to, by the app's tree, and reads its text back.
// Where the app does not tell, nothing waits and nothing halts.
class ControlFollower {
 public:
  // `reader` may be null. The references outlive this. While `is_shared` holds, the app lends the
  // focus to a person now and then, so only the text tells where keys go.
  ControlFollower(
      std::unique_ptr<FocusReader> reader, Handle observed, const Clock& clock,
      const HaltCheck& must_halt, std::function<bool()> is_shared = [] { return false; });

  // One of these three begins each run of keys. They are meant for the control that was observed,
  // or that the text before them went to:
  std::optional<Halt> Resume();
  // For whichever has the focus:
  void Adopt();
  // For a field that may be yet to appear:
  std::optional<Halt> AwaitField(const Awaited& awaited);

  // How to drop a completion that the app has put after the text.
  void set_press_delete(PressDelete press) { press_delete_ = std::move(press); }

  // Notes characters, or one tab or line break, that are about to be sent.
  void Add(std::u32string_view keys);
  // So many of the last were not sent after all.
  void TakeBack(size_t count);

  // The app has read the keys so far. Halts unless `next` would go where it is meant to. If `waits`
  // is false, a page is given no time to answer a Tab or Enter.
  std::optional<Halt> Check(char32_t next, bool waits);
  // The app has read the last key of a text.
  std::optional<Halt> Finish();
  // The app has read the keys that paste `text`.
  std::optional<Halt> FinishPaste(std::u32string text);
  // Checks nothing more in this batch.
  void GiveUp();

  // The rest are about the present run of keys.
  bool unchecked() const { return unchecked_; }
  // The app has a tree, and no control in it has the focus.
  bool names_no_control() const { return reader_ && !place_; }
  // Null unless the keys go to a field that says it is for a password.
  const Facts* password_field() const {
    return place_ && place_->facts.Is(State::kPassword) ? &place_->facts : nullptr;
  }
  // All of the text was read back.
  bool verified() const { return verified_; }
  // After a halt: how many of the last characters did not arrive in their control.
  size_t strayed() const { return strayed_; }
  // How many characters have gone to the present control since it got the focus.
  size_t keys_in_place() const { return keys_in_place_; }

 private:
  // Each of these gives up on a tree that fails.
  std::optional<Control> Find();
  bool Holds();
  std::optional<TextState> ReadText(const Facts& control);
  std::optional<std::string> ReadInnerText();

  bool Reread();
  void Begin(std::optional<Control> control);
  void Enter(std::optional<Control> control);
  // Returns false at the deadline, and on a halt.
  bool Pause(Instant deadline);
  // A busy app gets its time: whether `fault` still holds when the text has long stood still.
  bool Persists(const std::function<bool()>& fault, Instant since);

  bool AwaitEcho(Duration patience);
  std::optional<Halt> CheckAfterCharacters(Duration patience);
  std::optional<Halt> CheckNotUndone();
  std::optional<Halt> CheckAfterMover(bool waits);
  std::optional<Halt> Follow(Control to);
  bool IsMoverLost(const std::optional<TypedText>& before, bool must_show) const;
  std::optional<Halt> JudgeMover(const std::optional<TypedText>& before, bool must_show);
  bool OffersCompletion();
  std::optional<Halt> DropCompletion();
  bool IsRichAndDeaf();
  std::optional<Halt> JudgeText();
  bool IsExact() const;
  bool IsPassword() const;
  size_t CountMissing() const;
  Halt Stop(Halt halt);

  std::unique_ptr<FocusReader> reader_;
  const Clock& clock_;
  const HaltCheck& must_halt_;
  const std::function<bool()> is_shared_;
  PressDelete press_delete_;

  // The control that was last seen to have the focus, also while there is no `place_`.
  Handle last_;
  std::optional<Control> place_;
  // Absent where the control's text cannot be read, or is too long to read often.
  std::optional<TypedText> text_;
  // What a rich editor held before its first line, if that is little.
  std::optional<std::string> inner_text_;
  // The characters since the last tab or line break; the last `burst_` of them were sent together.
  std::u32string typed_;
  size_t burst_ = 0;
  // The tab or line break that was sent last, until it has been checked.
  char32_t mover_ = 0;
  // Since when the control has owed an echo.
  std::optional<Instant> silent_since_;
  // A field was awaited and did not come.
  bool overdue_ = false;

  bool unchecked_ = false;
  bool verified_ = false;
  size_t strayed_ = 0;
  size_t keys_in_place_ = 0;
};

}  // namespace backseat

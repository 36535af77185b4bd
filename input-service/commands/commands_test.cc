#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "input-service/commands/clipboard_commands.h"
#include "input-service/commands/window_control.h"

namespace backseat {
namespace {

constexpr Duration kNoWait{};

// One window, which ignores every command.
class DeafWindows final : public WindowControl {
 public:
  DeafWindows() {
    only.mutable_window()->set_id(1);
    only.set_on_screen(true);
  }

  WindowFacts only;
  std::optional<Halt> answer;
  int asked = 0;

  std::vector<WindowFacts> List() override { return {only}; }
  std::optional<Halt> Move(const v1::Window&, DesktopPoint) override { return Ask(); }
  std::optional<Halt> Resize(const v1::Window&, double, double) override { return Ask(); }
  std::optional<Halt> Minimize(const v1::Window&) override { return Ask(); }
  std::optional<Halt> Restore(const v1::Window&) override { return Ask(); }
  std::optional<Halt> Focus(const v1::Window&) override { return Ask(); }
  std::optional<Halt> Close(const v1::Window&) override { return Ask(); }
  std::optional<Halt> Quit(const std::vector<v1::Window>&) override { return Ask(); }

 private:
  std::optional<Halt> Ask() {
    ++asked;
    return answer;
  }
};

std::optional<Halt> AlwaysHalt() { return Halt{v1::REASON_CANCELLED, ""}; }

TEST(WindowCommandsTest, ACommandThatIsIgnoredIsOnlyDispatched) {
  std::vector<v1::Action> actions(5);
  actions[0].mutable_move_window()->mutable_origin()->set_x(5);
  actions[1].mutable_resize_window()->set_width(5);
  actions[2].mutable_minimize_window();
  actions[3].mutable_focus_window();
  actions[4].mutable_close_window();
  for (const v1::Action& action : actions) {
    DeafWindows windows;
    const StepOutcome step =
        CommandWindow(windows, windows.only.window(), action, kNoWait, NeverHalt);
    EXPECT_EQ(windows.asked, 1);
    EXPECT_EQ(step.result.evidence(), v1::EVIDENCE_DISPATCHED);
    EXPECT_EQ(step.result.window().id(), 1U);
  }
}

TEST(WindowCommandsTest, NothingIsAskedAfterAHaltOrOfAnotherProcessOrWorkspace) {
  DeafWindows windows;
  windows.only.set_on_screen(false);
  v1::Action close;
  close.mutable_close_window();
  v1::Action restore;
  restore.mutable_restore_window();
  v1::Window other = windows.only.window();
  other.set_process_generation(7);
  for (const StepOutcome& step :
       {CommandWindow(windows, windows.only.window(), close, kNoWait, AlwaysHalt),
        CommandWindow(windows, other, close, kNoWait, NeverHalt),
        CommandWindow(windows, windows.only.window(), restore, kNoWait, NeverHalt)}) {
    EXPECT_TRUE(step.halt);
    EXPECT_EQ(step.sent, Sent::kNothing);
  }
  EXPECT_EQ(windows.asked, 0);
}

TEST(WindowCommandsTest, ACommandThatAHungAppMayHaveTakenIsNotCalledUnsent) {
  DeafWindows windows;
  windows.answer = {v1::REASON_APP_UNRESPONSIVE, ""};
  v1::Action close;
  close.mutable_close_window();
  EXPECT_EQ(CommandWindow(windows, windows.only.window(), close, kNoWait, NeverHalt).sent,
            Sent::kPerhaps);
}

// A clipboard and the app that is pasted into, which reads only if a test says so.
class PasteTest : public testing::Test, public Clipboard, public StepContext {
 protected:
  class Loan final : public ClipboardLoan {
   public:
    explicit Loan(PasteTest& test) : test_(test) {}
    std::optional<Instant> LastRead() const override { return test_.read_; }
    bool KnowsReader() const override { return test_.knows_reader_; }
    void Linger(Duration) override { test_.lingers_ = true; }

   private:
    PasteTest& test_;
  };

  absl::StatusOr<std::optional<std::string>> ReadText(const ipc::v1::ClipboardRights&,
                                                      const HaltCheck&) override {
    return "";
  }
  absl::Status WriteText(const std::string&, const ipc::v1::ClipboardRights&,
                         const HaltCheck&) override {
    return absl::OkStatus();
  }
  absl::Status Prepare(const ClipboardUse&, const ipc::v1::Batch&, const HaltCheck&) override {
    return saved_;
  }
  void EndBatch(const ipc::v1::Batch&) override {}
  absl::StatusOr<std::unique_ptr<ClipboardLoan>> Lend(const std::string&, const v1::Window&,
                                                      const ipc::v1::Batch&,
                                                      const HaltCheck&) override {
    if (!saved_.ok()) return saved_;
    return std::make_unique<Loan>(*this);
  }
  std::optional<std::string> PasteChord(const std::string&, bool) const override {
    return "ctrl+v";
  }

  std::optional<Halt> MustHalt() override { return pressed_ ? halt_after_keys_ : std::nullopt; }
  bool FollowsInput() const override { return false; }
  std::optional<Halt> PrepareWindow() override { return std::nullopt; }
  StepOutcome SendEvents(const v1::Action&) override {
    pressed_ = true;
    StepOutcome step;
    step.sent = Sent::kSomething;
    step.result.set_evidence(keys_);
    return step;
  }

  StepOutcome Paste() { return ClipboardCommands(*this, kNoWait).Paste("text", {}, {}, *this); }

  absl::Status saved_;
  v1::Evidence keys_ = v1::EVIDENCE_RECEIVED;
  std::optional<Halt> halt_after_keys_;
  std::optional<Instant> read_;
  bool knows_reader_ = true;
  bool pressed_ = false;
  bool lingers_ = false;
};

TEST_F(PasteTest, NoKeyIsPressedUnlessTheClipboardWasSaved) {
  saved_ = absl::ResourceExhaustedError("too much");
  EXPECT_EQ(Paste().sent, Sent::kNothing);
  EXPECT_FALSE(pressed_);
}

TEST_F(PasteTest, AnAppThatReadTheKeysAndDeclinedIsOfferedTheTextNoLonger) {
  EXPECT_TRUE(Paste().halt);
  EXPECT_FALSE(lingers_);
}

TEST_F(PasteTest, AnAppThatMayYetReadTheKeysKeepsBeingOfferedTheText) {
  keys_ = v1::EVIDENCE_DISPATCHED;
  EXPECT_TRUE(Paste().halt);
  EXPECT_TRUE(lingers_);
}

TEST_F(PasteTest, AReadByAnUnknownAppProvesNothingAndTheTextStaysOnOffer) {
  keys_ = v1::EVIDENCE_DISPATCHED;
  read_ = SystemClock().Now() - std::chrono::seconds(1);
  EXPECT_EQ(Paste().result.evidence(), v1::EVIDENCE_RECEIVED);
  EXPECT_FALSE(lingers_);
  knows_reader_ = false;
  EXPECT_EQ(Paste().result.evidence(), v1::EVIDENCE_DISPATCHED);
  EXPECT_TRUE(lingers_);
}

TEST_F(PasteTest, AHaltAfterTheKeysEndsTheStepAndTheTextStaysOnOffer) {
  halt_after_keys_ = AlwaysHalt();
  EXPECT_EQ(Paste().halt.value_or(Halt{}).reason, v1::REASON_CANCELLED);
  EXPECT_TRUE(lingers_);
}

}  // namespace
}  // namespace backseat

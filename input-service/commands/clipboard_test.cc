#include <gtest/gtest.h>

#include "input-service/commands/clipboard_commands.h"
#include "input-service/commands/clipboard_rules.h"
#include "input-service/commands/clipboard_turns.h"

namespace backseat {
namespace {

using std::chrono::hours;
using std::chrono::milliseconds;
using std::chrono::seconds;

ipc::v1::ClipboardRights RightsOf(const std::string& caller, bool may_read) {
  ipc::v1::ClipboardRights rights;
  rights.set_caller(caller);
  rights.set_may_read(may_read);
  *rights.mutable_apps() = AppFilter().ToProto();
  return rights;
}

ClipboardUse UseOfChord(const std::string& chord) {
  v1::Action action;
  action.mutable_press_key()->set_chord(chord);
  return UseOf(action, {});
}

TEST(ClipboardRulesTest, ContentGoesOnlyToACallerThatMayReadItOrPutItThere) {
  ClipboardOrigin origin{.apps = {{{"Editor"}, "/bin/editor"}}, .author = "writer"};
  EXPECT_TRUE(MayPaste(origin, RightsOf("reader", true)));
  EXPECT_FALSE(MayPaste(origin, RightsOf("other", false)));
  EXPECT_TRUE(MayPaste(origin, RightsOf("writer", false)));
  origin.secret = true;
  EXPECT_FALSE(MayPaste(origin, RightsOf("reader", true)));
  EXPECT_FALSE(CheckReadable(origin, RightsOf("writer", true)).ok());
  EXPECT_FALSE(CheckKeepable(origin, RightsOf("writer", true)).ok());
}

TEST(ClipboardRulesTest, ADeniedAppsContentIsNotKeptButThatOfOneMerelyLeftOutIs) {
  const ClipboardOrigin origin{.apps = {{{"Vault"}, "/bin/vault"}}, .author = ""};
  ipc::v1::ClipboardRights rights = RightsOf("agent", true);
  rights.mutable_apps()->set_allow(0, "Editor");
  EXPECT_FALSE(MayPaste(origin, rights));
  EXPECT_TRUE(CheckKeepable(origin, rights).ok());
  EXPECT_FALSE(MayPaste({.apps = {}, .apps_unknown = true, .author = ""}, rights));
  rights.mutable_apps()->add_deny("vault");
  EXPECT_FALSE(CheckKeepable(origin, rights).ok());
}

TEST(ClipboardRulesTest, AnyPressMayPasteWhateverItLooksLike) {
  std::vector<v1::Action> actions(6);
  actions[0].mutable_click();
  actions[1].mutable_press_key()->set_chord("Enter");
  actions[2].mutable_select_menu()->add_path("Einfügen");
  actions[3].mutable_perform_action();
  actions[4].mutable_button_up();
  actions[5].mutable_type_text()->set_text("\t ");
  for (const v1::Action& action : actions) EXPECT_TRUE(UseOf(action, {}).presses);
  EXPECT_TRUE(UseOfChord("ctrl+shift+v").pastes);
  EXPECT_TRUE(UseOfChord("shift+Insert").pastes_primary);
  EXPECT_TRUE(UseOfChord("ctrl+Insert").copies);
  EXPECT_FALSE(UseOfChord("ctrl+Insert").pastes_primary);
}

TEST(ClipboardRulesTest, KeysThatOnlyNavigatePressNothing) {
  for (const char* chord : {"End", "ctrl+shift+Left", "shift+Tab", "Backspace", "Escape"}) {
    EXPECT_FALSE(UseOfChord(chord).presses) << chord;
  }
  for (const char* chord : {"Enter", "Insert", "shift+Delete", "alt+Down", "p"}) {
    EXPECT_TRUE(UseOfChord(chord).presses) << chord;
  }
  v1::Action key;
  key.mutable_press_key()->set_chord("Delete");
  EXPECT_TRUE(UseOf(key, {}, {.key_held = true}).presses);
  EXPECT_TRUE(UseOf(key, {}, {.popup_open = true}).presses);
}

TEST(ClipboardRulesTest, TextIsHarmlessOnlyInAControlThatTakesAllOfIt) {
  const auto is_harmless = [](const char* text, KeyTaker taker, KeyContext context = {}) {
    v1::Action action;
    action.mutable_type_text()->set_text(text);
    context.find_taker = [taker] { return taker; };
    return IsHarmless(action, context);
  };
  EXPECT_TRUE(is_harmless("a b", KeyTaker::kField));
  EXPECT_TRUE(is_harmless("a\n", KeyTaker::kEditor));
  EXPECT_FALSE(is_harmless("a\n", KeyTaker::kField));
  EXPECT_FALSE(is_harmless("\t ", KeyTaker::kEditor));
  EXPECT_FALSE(is_harmless(" ", KeyTaker::kOtherOrUnknown));
  EXPECT_FALSE(is_harmless("p", KeyTaker::kEditor, {.popup_open = true}));
  EXPECT_FALSE(is_harmless("v", KeyTaker::kEditor, {.key_held = true}));
}

TEST(ClipboardRulesTest, OnlyAButtonOrMenuItemIsKnownByTheWordPaste) {
  const auto pastes = [](const char* role, const char* name) {
    ipc::v1::Batch request;
    v1::Element& element = *request.add_elements()->mutable_element();
    element.set_id("e1");
    element.set_role(role);
    element.set_name(name);
    v1::Action action;
    action.mutable_perform_action()->set_element_id("e1");
    return UseOf(action, request).pastes;
  };
  EXPECT_TRUE(pastes("button", "Paste"));
  EXPECT_TRUE(pastes("menuitem", "Paste Special..."));
  EXPECT_FALSE(pastes("button", "Pastel colours"));
  EXPECT_FALSE(pastes("textbox", "Paste a link here"));
}

TEST(SelectionMenusTest, ATerminalsMenuIsRefusedWhereItsItemsCannotBeTold) {
  ipc::v1::Batch request;
  request.mutable_target()->mutable_window()->set_app("Xfce4-terminal");
  v1::Action letter;
  letter.mutable_press_key()->set_chord("a");
  const auto tree_of = [](const char* menu) {
    ipc::v1::Tree tree;
    tree.set_quality(v1::TREE_QUALITY_COMPLETE);
    tree.add_nodes()->mutable_element()->set_role("terminal");
    v1::Element& element = *tree.add_nodes()->mutable_element();
    element.set_role("menu");
    element.set_name(menu);
    return tree;
  };
  EXPECT_FALSE(MayPickSelection(letter, request, tree_of("Edit")));
  EXPECT_TRUE(MayPickSelection(letter, request, tree_of("Bearbeiten")));
  EXPECT_TRUE(MayPickSelection(letter, request, {}));
  request.mutable_target()->mutable_window()->set_app("Editor");
  EXPECT_FALSE(MayPickSelection(letter, request, {}));
  EXPECT_TRUE(MayPickSelection(letter, request, tree_of("Paste Selection")));
}

class ClipboardTurnsTest : public testing::Test {
 protected:
  static constexpr AppKey kApp = 7;

  void Begin(const std::string& chord, const std::string& caller = "agent") {
    ipc::v1::Batch request;
    request.set_dispatch_id("batch");
    *request.mutable_clipboard() = RightsOf(caller, true);
    turns_.NoteStep(kApp, request, UseOfChord(chord), /*has_copy=*/false, now_);
    turns_.BeginStep(kApp, UseOfChord(chord), is_browser_, /*sees_reads=*/true, now_);
  }
  void Step(const std::string& chord, const std::string& caller = "agent") {
    Begin(chord, caller);
    turns_.EndStep("batch", StepEnd::kRead, now_);
  }
  void Paste() {
    Step("ctrl+v");
    turns_.Lend(kApp, std::make_shared<ClipboardTurns::Loan>(
                          ClipboardTurns::Loan{.text = "text", .open = false, .finished = true}));
    turns_.NoteRead(kApp, now_);
  }
  // Whose content the app gets after this input of the person's.
  std::string After(PersonsInput input) {
    turns_.NoteInput(kApp, input, now_);
    const ClipboardTurns::Turn* turn = turns_.Paster(kApp, now_);
    if (turn == nullptr) return "person";
    return now_ < turn->nobody_pastes_until ? "nobody" : "caller";
  }
  void EndAndWait(Duration time) {
    turns_.EndBatch("batch", now_);
    now_ += time;
    turns_.ForgetIf([](AppKey) { return false; }, now_);
  }
  bool PastesForPerson() { return turns_.Paster(kApp, now_) == nullptr; }

  ClipboardTurns turns_;
  bool is_browser_ = false;
  Instant now_ = Instant() + hours(1);
};

TEST_F(ClipboardTurnsTest, APastesTextOutlastsTimeOtherStepsAndThePersonsFirstTyping) {
  Paste();
  Step("Enter");
  EndAndWait(seconds(10));
  turns_.NoteInput(kApp, PersonsInput::kOtherKey, now_);
  ASSERT_FALSE(PastesForPerson());
  now_ += hours(100);
  turns_.NoteInput(kApp + 1, PersonsInput::kPasteKeys, now_);
  ASSERT_FALSE(PastesForPerson());
  EXPECT_EQ(turns_.Paster(kApp, now_)->loan->text, "text");
  Step("ctrl+v");
  EXPECT_EQ(turns_.Paster(kApp, now_)->loan, nullptr);
}

TEST_F(ClipboardTurnsTest, AfterAPasteThePersonsMenuCountsAtOnceAndAnyKeyLater) {
  Paste();
  EndAndWait(seconds(1));
  turns_.NoteInput(kApp, PersonsInput::kInMenu, now_);
  EXPECT_TRUE(PastesForPerson());
  now_ += seconds(20);
  EXPECT_FALSE(PastesForPerson());
  turns_.NoteInput(kApp, PersonsInput::kOtherKey, now_);
  EXPECT_TRUE(PastesForPerson());
}

TEST_F(ClipboardTurnsTest, StepsThatCannotPasteDoNotTakeThePersonsPaste) {
  for (const PersonsInput input : {PersonsInput::kPasteKeys, PersonsInput::kClick}) {
    now_ += seconds(5);
    Step("End");
    turns_.NoteInput(kApp, input, now_);
    Step("End");
    EXPECT_TRUE(PastesForPerson());
  }
}

TEST_F(ClipboardTurnsTest, AnotherCallerGetsNothingOfAPastesText) {
  Paste();
  Step("Enter", "other");
  EXPECT_EQ(turns_.Paster(kApp, now_)->loan->text, "");
}

TEST_F(ClipboardTurnsTest, ThePersonsPasteIsTheirsForAMomentOnly) {
  Paste();
  now_ += seconds(1);
  turns_.NoteInput(kApp, PersonsInput::kPasteKeys, now_);
  EXPECT_TRUE(PastesForPerson());
  EXPECT_TRUE(turns_.IsPersonPasting(kApp, now_));
  turns_.NoteRead(kApp, now_);
  now_ += milliseconds(600);
  EXPECT_FALSE(PastesForPerson());
}

TEST_F(ClipboardTurnsTest, ThePersonsPasteIsNobodysDuringAPressAndTheirsOnceItIsRead) {
  Begin("Enter");
  EXPECT_TRUE(turns_.StartEvents("batch", now_).empty());
  now_ += seconds(1);
  EXPECT_EQ(After(PersonsInput::kPasteKeys), "nobody");
  turns_.EndStep("batch", StepEnd::kRead, now_);
  EXPECT_EQ(After(PersonsInput::kPasteKeys), "person");
}

TEST_F(ClipboardTurnsTest, ThePersonsPasteGoesBeforeAPressThatIsYetToBeSent) {
  Begin("Enter");
  EXPECT_EQ(After(PersonsInput::kClick), "caller");
  EXPECT_EQ(After(PersonsInput::kPasteKeys), "person");
  EXPECT_EQ(turns_.StartEvents("batch", now_).size(), 1U);
}

TEST_F(ClipboardTurnsTest, ABrowserThatOwesAPasteOpensOnlyToThePersonsOwnPasteAndOnlyLater) {
  is_browser_ = true;
  Step("ctrl+v");
  EndAndWait(seconds(5));
  EXPECT_EQ(After(PersonsInput::kClick), "caller");
  EXPECT_EQ(After(PersonsInput::kInMenu), "nobody");
  now_ += seconds(20);
  EXPECT_EQ(After(PersonsInput::kClick), "nobody");
  EXPECT_EQ(After(PersonsInput::kTyping), "nobody");
  EXPECT_EQ(After(PersonsInput::kPasteKeys), "person");
  turns_.NoteRead(kApp, now_);
  now_ += milliseconds(250);
  EXPECT_FALSE(PastesForPerson());
  now_ += seconds(5);
  turns_.NoteRead(kApp, now_);
  EXPECT_EQ(After(PersonsInput::kClick), "person");
}

TEST_F(ClipboardTurnsTest, ReadsDoNotPayForTwoPastes) {
  is_browser_ = true;
  Step("ctrl+v");
  Step("ctrl+v");
  for (int read = 0; read < 3; ++read) {
    EndAndWait(seconds(10));
    turns_.NoteRead(kApp, now_);
  }
  EXPECT_EQ(After(PersonsInput::kPasteKeys), "nobody");
}

TEST_F(ClipboardTurnsTest, OnlyAnAppThatMayBeBehindGoesOnOwingAPaste) {
  for (const StepEnd end : {StepEnd::kNotSent, StepEnd::kRead, StepEnd::kUnread}) {
    Begin("ctrl+v");
    turns_.EndStep("batch", end, now_);
    EndAndWait(seconds(3));
    EXPECT_EQ(After(PersonsInput::kPasteKeys), end == StepEnd::kUnread ? "nobody" : "person");
  }
}

TEST_F(ClipboardTurnsTest, TypingDoesNotClaimTheCopyOfAFreshPress) {
  Step("End");
  turns_.NoteInput(kApp, PersonsInput::kTyping, now_);
  Begin("Enter");
  turns_.NoteInput(kApp, PersonsInput::kTyping, now_);
  turns_.EndStep("batch", StepEnd::kRead, now_);
  now_ += milliseconds(100);
  turns_.NoteInput(kApp, PersonsInput::kTyping, now_);
  EXPECT_NE(turns_.TakeCopier(kApp, now_), nullptr);
  now_ += seconds(1);
  turns_.NoteInput(kApp, PersonsInput::kTyping, now_);
  EXPECT_EQ(turns_.TakeCopier(kApp, now_), nullptr);
}

TEST_F(ClipboardTurnsTest, AnAppGoesBackToAPersonWhoUsesItLater) {
  Step("Enter");
  EndAndWait(seconds(20));
  EXPECT_FALSE(PastesForPerson());
  turns_.NoteInput(kApp, PersonsInput::kOtherKey, now_);
  EXPECT_TRUE(turns_.empty());
}

TEST_F(ClipboardTurnsTest, ACopyIsThePersonsAfterAnyKeyOrClickOfTheirs) {
  Step("Enter");
  now_ += seconds(1);
  turns_.NoteInput(kApp, PersonsInput::kOtherKey, now_);
  EXPECT_EQ(turns_.TakeCopier(kApp, now_), nullptr);
  now_ += seconds(1);
  turns_.NoteInput(kApp, PersonsInput::kCopyKeys, now_);
  Step("Enter");
  EXPECT_EQ(turns_.TakeCopier(kApp, now_), nullptr);
  now_ += seconds(1);
  EXPECT_NE(turns_.TakeCopier(kApp, now_), nullptr);
  turns_.NoteInput(kApp, PersonsInput::kClick, now_);
  EXPECT_EQ(turns_.TakeCopier(kApp, now_), nullptr);
}

}  // namespace
}  // namespace backseat

// Runs whole batches through the macOS seams, over a fake session and a fake app.

#include "input-service/macos/quartz/quartz_desktop.h"

#include <unistd.h>

#include <future>

#include "gmock/gmock.h"
#include "google/protobuf/text_format.h"
#include "gtest/gtest.h"
#include "input-service/commands/fake_commands.h"
#include "input-service/dispatch/batch.h"
#include "input-service/elements/elements.h"
#include "input-service/macos/ax/fake_api.h"
#include "input-service/macos/quartz/fake_session.h"
#include "input-service/macos/quartz/lent_focus.h"

namespace backseat::quartz {
namespace {

using ax::Handles;
using std::chrono::milliseconds;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;
using testing::StartsWith;

constexpr const char* kClick = "actions { click { point { x: 10 y: 20 } } }";
constexpr const char* kDrag = "actions { drag { path { x: 10 y: 20 } path { x: 90 y: 20 } } }";
constexpr const char* kShortcut = "actions { press_key { chord: 'cmd+a' } }";
constexpr const char* kWheel = "actions { scroll { point { x: 10 y: 20 } dy: 2 } }";
constexpr const char* kText = "actions { type_text { text: 'a' } }";

// The target is window 77 of process 7, under the person's window 55 of process 5.
class QuartzDesktopTest : public testing::Test {
 protected:
  QuartzDesktopTest() {
    std::filesystem::create_directories(folder_);
    session_.windows = {{.id = 55, .pid = 5, .bounds = {0, 0, 900, 700}, .shown = true},
                        {.id = 77, .pid = 7, .bounds = {100, 100, 400, 300}, .shown = true}};
    session_.front = 5;
    Parse(
        "delivery: DELIVERY_BACKGROUND"
        " target { window { id: 77 pid: 7 bounds { x: 100 y: 100 width: 400 height: 300 } } }"
        " frame { bounds { x: 100 y: 100 width: 400 height: 300 } scale: 2 }",
        base_);
  }
  ~QuartzDesktopTest() override { std::filesystem::remove_all(folder_); }

  static void Parse(const std::string& text, ipc::v1::Batch& request) {
    EXPECT_TRUE(google::protobuf::TextFormat::MergeFromString(text, &request)) << text;
  }

  std::unique_ptr<WindowSystem> Connect(const char* notes = "notes") {
    return MakeWindowSystem(session_, api_, RecoveryNotes::Open(folder_ / notes).value());
  }

  ipc::v1::Tree Tree() {
    ipc::v1::InspectRequest request;
    *request.mutable_target() = base_.target();
    request.set_tree(true);
    return elements_->Inspect(request).tree();
  }

  // Actions may then name each element by its handle.
  void ObserveElements() {
    *base_.mutable_elements() = Tree().nodes();
    for (ipc::v1::Node& node : *base_.mutable_elements()) {
      node.mutable_element()->set_id(node.handle());
    }
  }

  std::pair<v1::Outcome, v1::Reason> Run(const std::string& fields) {
    ipc::v1::Batch request = base_;
    Parse(fields, request);
    const std::unique_ptr<WindowSystem> system = Connect();
    HeldInput held_input(*system, request.target());
    FakeCommands commands;
    Exclusive turns;
    const SeatListener listener;
    SeatTurn seat(request, *system, turns, listener);
    ClickSpacing clicks;
    const HaltCheck or_touched = [&]() -> std::optional<Halt> {
      RETURN_IF_HALTED(must_halt_());
      return seat.CheckUntouched();
    };
    response_ = RunBatch(request, {*system, *elements_, commands, held_input, seat, listener,
                                   clicks, or_touched, [] {}});
    seat.GiveBack();
    return {response_.outcome(), response_.reason()};
  }

  void Complete(const std::string& fields) {
    ASSERT_EQ(Run(fields).first, v1::OUTCOME_COMPLETED) << response_.message();
  }

  void ExpectRefused(const std::string& fields, v1::Reason reason, const char* words) {
    EXPECT_THAT(Run(fields), Pair(v1::OUTCOME_REFUSED, reason));
    EXPECT_THAT(response_.message(), HasSubstr(words));
    EXPECT_THAT(session_.sent, IsEmpty());
  }

  void BeChromium() {
    session_.mapped = {"/Frameworks/Electron Framework.framework/Electron Framework"};
  }

  // Its only item has the shortcut Command+A.
  ax::FakeApi::Element& AddMenu() {
    api_.elements["app"].attributes["AXMenuBar"] = Handles{"bar"};
    api_.Add("app", "bar", "AXMenuBar");
    api_.Add("bar", "apple", "AXMenuBarItem", "Apple");
    api_.Add("bar", "edit", "AXMenuBarItem", "編集");
    api_.Add("edit", "menu", "AXMenu");
    ax::FakeApi::Element& item = api_.Add("menu", "all", "AXMenuItem", "すべてを選択");
    item.attributes["AXMenuItemCmdChar"] = std::string("A");
    item.attributes["AXMenuItemCmdModifiers"] = 0.0;
    return item;
  }

  // Activating an app brings it to the front, in turns.
  void LetWindowsRise() {
    api_.after_change = [this] {
      if (api_.changes.back() != "app AXFrontmost") return;
      std::ranges::reverse(session_.windows);
      session_.front = session_.windows.front().pid;
    };
  }

  const std::filesystem::path folder_ = absl::StrCat(testing::TempDir(), "/quartz-", getpid());
  FakeSession session_;
  ax::FakeApi api_;
  const std::unique_ptr<Elements> elements_ =
      MakeElements(MakeAxAccessibility(session_, api_), SystemClock());
  HaltCheck must_halt_ = NeverHalt;
  ipc::v1::Batch base_;
  ipc::v1::BatchReport response_;
};

TEST_F(QuartzDesktopTest, AClickOnNoElementIsPostedToThePidAndProvesOnlyItsDispatch) {
  Complete(kClick);
  EXPECT_THAT(session_.sent, ElementsAre("7: 5 at 105.5,110.5 51=77 58=12345",
                                         "7: 1 at 105.5,110.5 1=1 51=77 58=12345",
                                         "7: 2 at 105.5,110.5 1=1 51=77 58=12345"));
  EXPECT_EQ(response_.steps(0).route(), "pid_event");
  EXPECT_EQ(response_.steps(0).evidence(), v1::EVIDENCE_DISPATCHED);
  EXPECT_THAT(api_.changes, IsEmpty());
}

TEST_F(QuartzDesktopTest, NoPostLeavesBeforeItsTime) {
  Complete("actions { click { point { x: 10 y: 20 } count: 2 } }");
  ASSERT_EQ(session_.times.size(), 5U);
  EXPECT_GE(session_.times[2] - session_.times[1], milliseconds(28));
  EXPECT_GE(session_.times[3] - session_.times[2], milliseconds(80));
  EXPECT_GE(session_.times[4] - session_.times[3], milliseconds(28));
}

TEST_F(QuartzDesktopTest, EveryClickBorrowsTheFocusAndThePersonsAppHearsNothing) {
  session_.after_post = [this] {
    EXPECT_THAT(session_.focus, ElementsAre("7 gains 77", "7 keys 77"));
  };
  Complete(absl::StrCat(kClick, kDrag));
  EXPECT_THAT(session_.focus, ElementsAre("7 gains 77", "7 keys 77", "7 loses 77"));
}

TEST_F(QuartzDesktopTest, AnotherKeyWindowOfTheAppIsKeyAgainAfterwards) {
  api_.Add("app", "other", "AXWindow").window = 78;
  api_.elements["app"].attributes["AXFocusedWindow"] = Handles{"other"};
  session_.after_focus = [this] {
    if (session_.focus.back() == "7 keys 77")
      api_.elements["app"].attributes["AXFocusedWindow"] = Handles{"window"};
  };
  Complete(kText);
  EXPECT_THAT(session_.focus, ElementsAre("7 loses 78", "7 gains 77", "7 keys 77", "7 loses 77",
                                          "7 gains 78", "7 keys 78", "7 loses 78"));
}

TEST_F(QuartzDesktopTest, TheFocusStaysLentUntilANewMenuHasClosed) {
  const std::unique_ptr<RecoveryNotes> notes = RecoveryNotes::Open(folder_ / "notes").value();
  FocusLender lender(session_, api_, *notes);
  std::unique_ptr<FocusLender::Share> share = lender.Lend(7, 77, {});
  session_.windows.insert(
      session_.windows.begin(),
      {.id = 90, .pid = 7, .bounds = {110, 110, 80, 90}, .layer = 101, .shown = true});
  std::promise<std::string> next;
  session_.after_focus = [&] { next.set_value(session_.focus.back()); };
  share.reset();
  std::future<std::string> ended = next.get_future();
  EXPECT_EQ(ended.wait_for(Duration()), std::future_status::timeout);
  session_.closed = 90;
  EXPECT_EQ(ended.get(), "7 loses 77");
}

TEST_F(QuartzDesktopTest, AWindowThatIsAlwaysAttachedKeepsNoLoanGoing) {
  session_.windows.insert(
      session_.windows.begin(),
      {.id = 90, .pid = 7, .bounds = {110, 110, 80, 20}, .shown = true, .parent_id = 77});
  const std::unique_ptr<RecoveryNotes> notes = RecoveryNotes::Open(folder_ / "notes").value();
  FocusLender lender(session_, api_, *notes);
  lender.Lend(7, 77, {});
  EXPECT_EQ(session_.focus.back(), "7 loses 77");
}

TEST_F(QuartzDesktopTest, AHoverAndAClickWithAModifierAreRefused) {
  ExpectRefused("actions { move { point { x: 10 y: 20 } } }", v1::REASON_BACKGROUND_UNAVAILABLE,
                "hover");
  ExpectRefused("actions { click { point { x: 10 y: 20 } modifiers: 'shift' } }",
                v1::REASON_BACKGROUND_UNAVAILABLE, "no background route");
}

TEST_F(QuartzDesktopTest, ASheetOnASavePanelOrOneThatTheAppDoesNotNameGetsNoEvents) {
  session_.windows.insert(
      session_.windows.begin(),
      {.id = 91, .pid = 7, .bounds = {150, 150, 300, 200}, .shown = true, .parent_id = 77});
  base_.mutable_target()->mutable_window()->set_id(91);
  *base_.mutable_target()->mutable_window()->mutable_bounds() =
      session_.windows[0].bounds.ToProto();
  ExpectRefused(kText, v1::REASON_BACKGROUND_UNAVAILABLE, "Save panel");
  api_.Add("window", "panel", "AXSheet").window = 90;
  api_.Add("panel", "question", "AXSheet").window = 91;
  api_.elements["app"].attributes["AXFocusedWindow"] = Handles{"question"};
  api_.elements["panel"].attributes["AXIdentifier"] = std::string("save-panel");
  ExpectRefused(kText, v1::REASON_BACKGROUND_UNAVAILABLE, "Save panel");
  api_.elements["panel"].attributes.erase("AXIdentifier");
  Complete(kText);
}

TEST_F(QuartzDesktopTest, AClickThatAnInactiveViewWouldSwallowIsRefused) {
  session_.takes_focus = false;
  EXPECT_THAT(Run(kClick).second, v1::REASON_BACKGROUND_UNAVAILABLE);
  EXPECT_THAT(session_.sent, testing::Not(Contains(StartsWith("7: 1 "))));
}

TEST_F(QuartzDesktopTest, ThePersonsOtherWindowOfTheAppKeepsItsKeys) {
  session_.front = session_.windows.front().pid = 7;
  ExpectRefused(kClick, v1::REASON_BACKGROUND_UNAVAILABLE, "the person is in another window");
  EXPECT_THAT(session_.focus, IsEmpty());
}

TEST_F(QuartzDesktopTest, ACommandShortcutPicksItsMenuItemOrIsRefused) {
  ExpectRefused(kShortcut, v1::REASON_BACKGROUND_UNAVAILABLE, "Command shortcuts");
  ExpectRefused(absl::StrCat(kClick, "actions { paste { text: 'a' } }"),
                v1::REASON_BACKGROUND_UNAVAILABLE, "Command shortcuts");
  ax::FakeApi::Element& item = AddMenu();
  ExpectRefused("actions { press_key { chord: 'cmd+shift+a' } }", v1::REASON_BACKGROUND_UNAVAILABLE,
                "no item");
  item.attributes["AXEnabled"] = false;
  ExpectRefused(kShortcut, v1::REASON_BACKGROUND_UNAVAILABLE, "disabled");
  session_.after_focus = [&] {
    item.attributes["AXEnabled"] = session_.focus.back() != "7 loses 77";
  };
  Complete(kShortcut);
  EXPECT_THAT(api_.changes, ElementsAre("all AXPress"));
  EXPECT_EQ(response_.steps(0).route(), "accessibility");
  api_.change_error = ax::FakeApi::kUnsupported;
  EXPECT_EQ(Run(kShortcut).first, v1::OUTCOME_UNKNOWN);
  EXPECT_THAT(session_.sent, IsEmpty());
}

TEST_F(QuartzDesktopTest, AnAppThatDropsEventsIsClickedAndScrolledThroughItsElements) {
  session_.mapped = {"/PlugIns/platforms/libqcocoa.dylib"};
  api_.Add("window", "area", "AXScrollArea").attributes["AXContents"] = Handles{"list"};
  api_.Add("area", "list", "AXGroup").attributes["AXSize"] = DesktopPoint{40, 420};
  api_.under_every_point = "list";
  for (const char* action : {kClick, kWheel, kDrag, kText})
    ExpectRefused(action, v1::REASON_BACKGROUND_UNAVAILABLE, "no background route");

  api_.Add("list", "ok", "AXButton").actions = {"AXPress"};
  api_.Add("ok", "label", "AXStaticText");
  api_.under_every_point = "label";
  ax::FakeApi::Element& bar = api_.Add("area", "bar", "AXScrollBar");
  bar.settable = {"AXValue"};
  api_.elements["area"].attributes["AXVerticalScrollBar"] = Handles{"bar"};
  ExpectRefused("actions { click { point {} count: 2 } }", v1::REASON_BACKGROUND_UNAVAILABLE,
                "no background route");
  Complete(absl::StrCat(kClick, kWheel));
  EXPECT_THAT(api_.changes, ElementsAre("ok AXPress", "bar AXValue", "bar AXValue"));
  EXPECT_DOUBLE_EQ(std::get<double>(bar.attributes["AXValue"]), 0.2);

  api_.elements["label"].window = 78;
  ExpectRefused(kClick, v1::REASON_BACKGROUND_UNAVAILABLE, "no background route");
  EXPECT_THAT(session_.focus, IsEmpty());
}

TEST_F(QuartzDesktopTest, ChromiumTakesSignedKeysButNoDragAndNoWheel) {
  BeChromium();
  for (const char* action : {kDrag, kWheel})
    ExpectRefused(action, v1::REASON_BACKGROUND_UNAVAILABLE, "no background route");
  AddMenu();
  ExpectRefused(kShortcut, v1::REASON_BACKGROUND_UNAVAILABLE, "Command shortcuts");
  Complete(kText);
  EXPECT_THAT(session_.sent, ElementsAre("7: 10 u61 signed", "7: 11 u61 signed"));
}

TEST_F(QuartzDesktopTest, NoEventGoesToAFilePanelAndNoRowIsDragged) {
  api_.Add("window", "row", "AXRow");
  api_.under_every_point = "row";
  ExpectRefused(kDrag, v1::REASON_BACKGROUND_UNAVAILABLE, "under the person's pointer");
  api_.elements["window"].attributes["AXIdentifier"] = std::string("save-panel");
  for (const char* action : {kClick, kText})
    ExpectRefused(action, v1::REASON_BACKGROUND_UNAVAILABLE, "Save panel");
}

TEST_F(QuartzDesktopTest, AWindowBeneathAnotherProcesssPanelIsBlocked) {
  session_.windows.insert(session_.windows.begin() + 1,
                          {.id = 80,
                           .pid = 9,
                           .executable = "/com.apple.appkit.xpc.openAndSavePanelService",
                           .bounds = {150, 130, 300, 200},
                           .shown = true});
  EXPECT_TRUE(Connect()->Look(base_.target()).value_or(TargetState()).blocked);
}

TEST_F(QuartzDesktopTest, AutoBorrowsTheSeatAndGivesAllOfItBack) {
  LetWindowsRise();
  session_.devices = {.pointer = {3, 4}, .idle = std::chrono::seconds(5)};
  Complete(absl::StrCat("delivery: DELIVERY_AUTO ", kShortcut));
  EXPECT_THAT(session_.sent, ElementsAre("0: 10 code 12 flags 100000", "0: 11 code 12 flags 100000",
                                         "0: 12 code 55", "0: 5 at 3,4"));
  EXPECT_EQ(session_.front, 5);
}

TEST_F(QuartzDesktopTest, ThePersonsHeldKeysNeverGoToTheAgentsWindow) {
  const std::unique_ptr<SeatLoan> loan = Connect()->WatchPerson(base_.target());
  session_.devices = {.flags = kShiftFlag, .idle = std::chrono::seconds(5)};
  EXPECT_EQ(loan->IdleTime(), Duration());
  loan->Begin();
  session_.front = 7;
  session_.PersonTypes();
  EXPECT_TRUE(loan->Touched());
  EXPECT_FALSE(loan->End());
  EXPECT_THAT(session_.typed_into, IsEmpty());
}

TEST_F(QuartzDesktopTest, AKeyThatEndsALoanGoesToThePersonsWindow) {
  LetWindowsRise();
  session_.devices = {.idle = std::chrono::seconds(5)};
  session_.after_post = [this] {
    if (session_.sent.size() == 1) session_.PersonTypes();
  };
  Run(absl::StrCat("delivery: DELIVERY_AUTO ", kShortcut));
  EXPECT_THAT(session_.typed_into, ElementsAre(5));
}

TEST_F(QuartzDesktopTest, NoKeysAreBorrowedWhileThePersonsCannotBeHeard) {
  LetWindowsRise();
  session_.devices = {.idle = std::chrono::seconds(5)};
  session_.secure_input = true;
  EXPECT_THAT(Run(absl::StrCat("delivery: DELIVERY_AUTO ", kShortcut)),
              Pair(v1::OUTCOME_REFUSED, v1::REASON_BACKGROUND_UNAVAILABLE));
  EXPECT_THAT(session_.sent, testing::Not(Contains(StartsWith("0: 10 "))));
}

TEST_F(QuartzDesktopTest, ACancelledDragLetsUpAndThenGivesTheFocusBack) {
  must_halt_ = [this]() -> std::optional<Halt> {
    if (session_.times.size() < 3) return std::nullopt;
    return Halt{v1::REASON_CANCELLED, "cancelled"};
  };
  EXPECT_THAT(Run(kDrag), Pair(v1::OUTCOME_PARTIAL, v1::REASON_CANCELLED));
  EXPECT_THAT(session_.sent, ElementsAre(StartsWith("7: 5 "), StartsWith("7: 1 "),
                                         StartsWith("7: 6 "), StartsWith("7: 2 ")));
  EXPECT_EQ(session_.focus.back(), "7 loses 77");
}

TEST_F(QuartzDesktopTest, APersonWhoSwitchesToTheBorrowerKeepsItFocused) {
  session_.after_post = [this] { session_.front = 7; };
  Complete(kDrag);
  EXPECT_EQ(session_.focus.back(), "7 keys 77");
}

TEST_F(QuartzDesktopTest, TheNextRunUndoesAKilledDragOnce) {
  // The notes as a kill right after the press would leave them.
  session_.after_post = [this] {
    if (session_.times.size() == 2) std::filesystem::copy(folder_ / "notes", folder_ / "killed");
  };
  Complete(kDrag);
  session_.sent.clear();
  session_.focus.clear();
  Connect();
  EXPECT_THAT(session_.sent, IsEmpty());
  Connect("killed");
  Connect("killed");
  EXPECT_THAT(session_.sent, ElementsAre("7: 2 at 105,110 1=1 51=77 58=12345"));
  EXPECT_THAT(session_.focus, ElementsAre("7 loses 77"));
}

TEST_F(QuartzDesktopTest, NothingGoesToALockScreen) {
  session_.locked = true;
  ExpectRefused(absl::StrCat(kText, " delivery: DELIVERY_FOREGROUND"),
                v1::REASON_ACTION_UNAVAILABLE, "locked");
}

TEST_F(QuartzDesktopTest, WhatCannotArriveIsRefusedWithItsCause) {
  session_.can_send_focus = false;
  ExpectRefused(absl::StrCat(kClick, kDrag), v1::REASON_BACKGROUND_UNAVAILABLE, "lacks the calls");
  ExpectRefused("actions { press_key { chord: 'ctrl+z' } }", v1::REASON_ACTION_UNAVAILABLE,
                "layout");
  api_.Add("app", "other", "AXWindow").window = 78;
  api_.elements["app"].attributes["AXFocusedWindow"] = Handles{"other"};
  ExpectRefused(kText, v1::REASON_BACKGROUND_UNAVAILABLE, "another of its windows");
  BeChromium();
  session_.can_send_focus = true;
  session_.can_authenticate = false;
  ExpectRefused(absl::StrCat(kClick, kText), v1::REASON_BACKGROUND_UNAVAILABLE, "Chromium");
  ExpectRefused("actions { click { point {} button: BUTTON_RIGHT } }",
                v1::REASON_BACKGROUND_UNAVAILABLE, "Chromium");
  session_.may_post = false;
  ExpectRefused(kClick, v1::REASON_PERMISSION_MISSING, "Privacy & Security > Accessibility");
  session_.windows.back().process_generation = 1;
  ExpectRefused(kClick, v1::REASON_WINDOW_GONE, "gone");
}

TEST_F(QuartzDesktopTest, ForegroundInputActivatesTheWindowAndGoesAsTheRealDevices) {
  api_.after_change = [this] {
    std::ranges::sort(session_.windows, std::greater(), &window_list::ListedWindow::id);
    session_.front = 7;
  };
  Complete(absl::StrCat("delivery: DELIVERY_FOREGROUND ", kClick, kText));
  EXPECT_THAT(api_.changes, ElementsAre("window AXMain", "window AXRaise", "app AXFrontmost"));
  EXPECT_THAT(session_.sent, ElementsAre("0: 5 at 105.5,110.5", "0: 1 at 105.5,110.5 1=1",
                                         "0: 2 at 105.5,110.5 1=1", "0: 10 u61", "0: 11 u61"));
}

TEST_F(QuartzDesktopTest, AForegroundClickNeverLandsOnAnotherAppsWindow) {
  session_.front = 7;
  ExpectRefused(absl::StrCat("delivery: DELIVERY_FOREGROUND ", kClick), v1::REASON_FOCUS_CHANGED,
                "covers");
}

TEST_F(QuartzDesktopTest, AClickOnADisplayNeverLandsOnTheMirror) {
  base_.clear_target();
  Parse("target { display { id: 1 bounds { width: 900 height: 700 } } }", base_);
  base_.set_delivery(v1::DELIVERY_FOREGROUND);
  session_.displays = {base_.target().display()};
  session_.windows.front().ours = true;
  ExpectRefused(kClick, v1::REASON_POINT_OUTSIDE, "mirror");
  std::ranges::reverse(session_.windows);
  Complete(kClick);
}

TEST_F(QuartzDesktopTest, APressThatTimesOutIsUnknownAndIsNotTriedAgain) {
  api_.Add("window", "ok", "AXButton", "OK").actions = {"AXPress"};
  ObserveElements();
  api_.change_error = ax::kCannotComplete;
  EXPECT_THAT(Run("actions { click { element_id: 'ok' } }"),
              Pair(v1::OUTCOME_UNKNOWN, v1::REASON_APP_UNRESPONSIVE));
  EXPECT_THAT(api_.changes, ElementsAre("ok AXPress"));
  EXPECT_THAT(session_.sent, IsEmpty());
  api_.elements.erase("ok");
  ExpectRefused("actions { click { element_id: 'ok' } }", v1::REASON_ELEMENT_STALE, "gone");
}

TEST_F(QuartzDesktopTest, APressThatTheAppAnswersWithAnErrorIsUnknown) {
  api_.Add("window", "ok", "AXButton", "OK").actions = {"AXPress"};
  ObserveElements();
  api_.change_error = ax::FakeApi::kUnsupported;
  EXPECT_THAT(Run("actions { click { element_id: 'ok' } }"),
              Pair(v1::OUTCOME_UNKNOWN, v1::REASON_ACTION_UNAVAILABLE));
  EXPECT_THAT(response_.message(), HasSubstr("may have acted"));
  EXPECT_THAT(api_.changes, ElementsAre("ok AXPress"));
  EXPECT_THAT(session_.sent, IsEmpty());
}

TEST_F(QuartzDesktopTest, AnElementWithNoActionIsClickedItselfAndNotThroughItsParent) {
  api_.Add("window", "row", "AXButton", "Row").actions = {"AXPress"};
  api_.Add("row", "icon", "AXImage", "Icon");
  ObserveElements();
  Complete("actions { click { element_id: 'icon' } }");
  EXPECT_THAT(api_.changes, IsEmpty());
  EXPECT_THAT(session_.sent, Contains(StartsWith("7: 1 at 130.5,130.5 ")));
}

TEST_F(QuartzDesktopTest, TextIsSetAndSelectedInUtf16Units) {
  ax::FakeApi::Element& field = api_.Add("window", "field", "AXTextField");
  field.attributes["AXSelectedTextRange"] = ax::Range{};
  field.settable = {"AXValue"};
  ObserveElements();
  Complete(
      "actions { set_value { element_id: 'field' value: '😀ab' } }"
      "actions { select_text { element_id: 'field' start: 1 end: 2 } }");
  EXPECT_EQ(std::get<std::string>(field.attributes["AXValue"]), "😀ab");
  EXPECT_EQ(std::get<ax::Range>(field.attributes["AXSelectedTextRange"]), (ax::Range{2, 1}));
  EXPECT_EQ(response_.steps(1).evidence(), v1::EVIDENCE_VERIFIED);
}

TEST_F(QuartzDesktopTest, AFieldThatTakesNoBackgroundKeysIsNeitherClickedNorSelectedIn) {
  BeChromium();
  session_.can_authenticate = false;
  ax::FakeApi::Element& field = api_.Add("window", "field", "AXTextField");
  field.attributes["AXValue"] = std::string("ab");
  field.attributes["AXSelectedTextRange"] = ax::Range{};
  field.settable = {"AXValue"};
  ObserveElements();
  api_.changes.clear();
  for (const bool focused : {false, true}) {
    field.attributes["AXFocused"] = focused;
    for (const char* action :
         {"actions { set_value { element_id: 'field' value: 'c' } }",
          "actions { insert_text { element_id: 'field' text: 'c' offset: 1 } }"}) {
      ExpectRefused(action, v1::REASON_BACKGROUND_UNAVAILABLE, "Chromium");
    }
  }
  EXPECT_THAT(api_.changes, IsEmpty());
}

TEST_F(QuartzDesktopTest, AStepperThatTakesNoNumberIsSteppedByItsAction) {
  ax::FakeApi::Element& stepper = api_.Add("window", "stepper", "AXIncrementor");
  stepper.attributes["AXValue"] = 4.0;
  stepper.actions = {"AXIncrement", "AXDecrement"};
  ObserveElements();
  api_.after_change = [&] { stepper.attributes["AXValue"] = 3.0; };
  Complete("actions { decrement { element_id: 'stepper' } }");
  EXPECT_THAT(api_.changes, ElementsAre("stepper AXDecrement"));
  EXPECT_EQ(response_.steps(0).evidence(), v1::EVIDENCE_VERIFIED);
}

TEST_F(QuartzDesktopTest, AMenuPathPressesItsItemAndOpensNothing) {
  api_.elements["app"].attributes["AXMainWindow"] = Handles{"window"};
  api_.elements["app"].attributes["AXMenuBar"] = Handles{"bar"};
  api_.Add("app", "bar", "AXMenuBar");
  api_.Add("bar", "apple", "AXMenuBarItem", "Apple");
  api_.Add("bar", "file", "AXMenuBarItem", "File");
  api_.Add("file", "menu", "AXMenu").attributes.erase("AXSize");
  ax::FakeApi::Element& save = api_.Add("menu", "save", "AXMenuItem", "Save…");
  save.attributes.erase("AXSize");
  save.actions = {"AXCancel", "AXPress"};
  Complete("actions { select_menu { path: 'File' path: 'Save' } }");
  EXPECT_THAT(api_.changes, ElementsAre("save AXPress"));
  EXPECT_THAT(session_.sent, IsEmpty());
}

TEST_F(QuartzDesktopTest, ChromiumIsAskedForItsTreeOnceAndShowsMenusByAction) {
  BeChromium();
  api_.Add("window", "link", "AXLink", "Home").actions = {"AXShowMenu"};
  ObserveElements();
  Complete("actions { show_context_menu { element_id: 'link' } }");
  EXPECT_THAT(api_.changes, ElementsAre("app AXManualAccessibility", "link AXShowMenu"));
}

TEST_F(QuartzDesktopTest, AMissingTreeSaysWhy) {
  api_.read_error = ax::kApiDisabled;
  EXPECT_EQ(Tree().problem().failure(), v1::TREE_FAILURE_PERMISSION_MISSING);
  api_.read_error = ax::kCannotComplete;
  EXPECT_EQ(Tree().problem().failure(), v1::TREE_FAILURE_APP_UNRESPONSIVE);
}

TEST_F(QuartzDesktopTest, AnAppIsAtRestOnceItAnswers) {
  const v1::Window& window = base_.target().window();
  EXPECT_NE(Connect()->AwaitRest(window, milliseconds(20), NeverHalt), Rest::kNever);
  api_.read_error = ax::kCannotComplete;
  EXPECT_EQ(Connect()->AwaitRest(window, milliseconds(20), NeverHalt), Rest::kNever);
}

TEST_F(QuartzDesktopTest, AnAppsNotificationMovesItsTreeVersion) {
  const std::unique_ptr<Accessibility> accessibility = MakeAxAccessibility(session_, api_);
  ASSERT_TRUE(accessibility->Open(base_.target().window(), Instant::max()).ok());
  const uint64_t version = accessibility->TreeVersion(7);
  EXPECT_FALSE(accessibility->AwaitVersionAfter(7, version, SystemClock().Now(), {}));
  api_.announce();
  EXPECT_TRUE(accessibility->AwaitVersionAfter(7, version, SystemClock().Now(), {}));
}

TEST_F(QuartzDesktopTest, KeysWaitWhileAnAppHasTakenTheFront) {
  const std::unique_ptr<Seat> seat = MakeSeat(session_, api_);
  seat->Listen(true);
  seat->Look();
  seat->TrapKeys({base_.target().window().id()});
  session_.PersonTypes();
  seat->TakeNews();
  session_.front = 7;
  session_.PersonTypes();
  // It came after the news, so nobody has judged where it would go.
  seat->ReleaseKeys();
  EXPECT_THAT(session_.typed_into, ElementsAre(5));

  session_.front = 5;
  seat->TakeNews();
  seat->ReleaseKeys();
  EXPECT_THAT(session_.typed_into, ElementsAre(5, 5));
  seat->Listen(false);
  EXPECT_EQ(session_.hear, nullptr);
}

TEST_F(QuartzDesktopTest, TheSeatTellsThePersonsWindowAndTheirClick) {
  const std::unique_ptr<Seat> seat = MakeSeat(session_, api_);
  seat->Listen(true);
  EXPECT_EQ(seat->Look().focused, 55U);
  EXPECT_THAT(seat->TakeGestures(), IsEmpty());
  session_.devices = {.pointer = {20, 20}, .clicks_so_far = 1};
  EXPECT_EQ(seat->TakeGestures().at(0).window, 55U);
}

TEST_F(QuartzDesktopTest, APaletteOrATinyWindowIsNotTakenForThePersonsWindow) {
  session_.windows = {{.id = 53, .pid = 5, .bounds = {0, 0, 200, 300}, .layer = 3, .shown = true},
                      {.id = 54, .pid = 5, .bounds = {0, 0, 1, 1}, .shown = true},
                      {.id = 55, .pid = 5, .bounds = {0, 0, 900, 700}, .shown = true}};
  const std::unique_ptr<Seat> seat = MakeSeat(session_, api_);
  EXPECT_EQ(seat->Look().focused, 55U);
  session_.windows.pop_back();
  EXPECT_EQ(seat->Look().focused, 53U);
}

}  // namespace
}  // namespace backseat::quartz

#include "input-service/macos/quartz/post_planner.h"

#include "gmock/gmock.h"
#include "google/protobuf/text_format.h"
#include "gtest/gtest.h"
#include "input-service/dispatch/planner.h"
#include "input-service/macos/quartz/fake_session.h"
#include "input-service/macos/quartz/lent_focus.h"
#include "input-service/macos/quartz/toolkits.h"

namespace backseat::quartz {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class PostPlannerTest : public testing::Test {
 protected:
  // Each post of the action, after its delay in milliseconds.
  std::vector<std::string> Plan(const std::string& text) {
    v1::Action action;
    EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &action));
    const std::vector<Event> events = PlanEvents(action, {}, DesktopPoint::From, {}).value();
    std::vector<std::string> posts;
    for (const Event& event : events) {
      if (event.IsPacing()) continue;
      for (const Post& post : planner_.Plan(event, state_, FrenchLayout())) {
        posts.push_back(
            absl::StrCat(post.delay / std::chrono::milliseconds(1), "ms ", Show(post, whole_)));
      }
    }
    return posts;
  }

  PostPlanner planner_{7, 77, 40};
  bool whole_ = false;
  TargetState state_{.bounds = {-400, -100, 800, 600}};
};

TEST_F(PostPlannerTest, ADoubleClickHasTheMeasuredFieldsAndSchedule) {
  EXPECT_THAT(
      Plan("click { point { x: -30 y: 20 } count: 2 }"),
      ElementsAre("8ms 5 at -30,20 51=77 58=12345",  //
                  "8ms 1 at -30,20 1=1 51=77 58=12345", "28ms 2 at -30,20 1=1 51=77 58=12345",
                  "80ms 1 at -30,20 1=2 51=77 58=12345", "28ms 2 at -30,20 1=2 51=77 58=12345"));
  EXPECT_THAT(planner_.Releases(), IsEmpty());
}

TEST_F(PostPlannerTest, OtherButtonsHaveTheirOwnTypesAndModifiersAreFlags) {
  EXPECT_THAT(Plan("click { point {} button: BUTTON_RIGHT modifiers: 'cmd' modifiers: 'shift' }"),
              ElementsAre("8ms 5 flags 120000 at 0,0 51=77 58=12345",
                          "8ms 3 code 1 flags 120000 at 0,0 1=1 51=77 58=12345",
                          "28ms 4 code 1 flags 120000 at 0,0 1=1 51=77 58=12345"));
  EXPECT_THAT(Plan("click { point {} button: BUTTON_MIDDLE }"),
              ElementsAre("8ms 5 at 0,0 51=77 58=12345",  //
                          "80ms 25 code 2 at 0,0 1=1 51=77 58=12345",
                          "28ms 26 code 2 at 0,0 1=1 51=77 58=12345"));
}

TEST_F(PostPlannerTest, TheRealPointerNamesNoWindow) {
  planner_ = PostPlanner(0, 0);
  EXPECT_THAT(Plan("click { point { x: 1 y: 2 } }"),
              ElementsAre("8ms 5 at 1,2", "8ms 1 at 1,2 1=1", "28ms 2 at 1,2 1=1"));
}

TEST_F(PostPlannerTest, APopupGetsItsClicksButADragStaysWhereItBegan) {
  state_.popups = {{90, {0, 0, 500, 500}, false}, {91, {50, 50, 100, 100}, true}};
  EXPECT_THAT(Plan("move { point { x: 60 y: 60 } }"), ElementsAre("8ms 5 at 60,60 51=91 58=12345"));
  const auto drag = Plan("drag { path { x: 0 y: 0 } path { x: 80 y: 80 } }");
  EXPECT_EQ(drag.at(1), "8ms 1 at 0,0 1=1 51=77 58=12345");
  EXPECT_EQ(drag.at(drag.size() - 2), "8ms 6 at 80,80 1=1 51=77 58=12345");
  EXPECT_EQ(drag.back(), "28ms 2 at 80,80 1=1 51=77 58=12345");
}

TEST_F(PostPlannerTest, TheWheelIsNegatedAndPlacedInItsWindow) {
  whole_ = true;
  EXPECT_THAT(Plan("scroll { point { x: 10 y: 20 } dy: 1 dx: -1 }"),
              ElementsAre("8ms 5 at 10,20 in 410,120 7=3 40=7 51=77 58=12345 91=77 92=77",
                          "8ms 22 at 10,20 by 0,-1 in 410,120 40=7 51=77 58=12345 91=77 92=77",
                          "8ms 22 at 10,20 by 1,0 in 410,120 40=7 51=77 58=12345 91=77 92=77"));
}

TEST_F(PostPlannerTest, AllOfADragHasOneNumberAboveTheSystemsAndSaysHowFarItMoved) {
  whole_ = true;
  Plan("click { point {} }");
  const std::string to = " 7=3 40=7 51=77 58=12345 91=77 92=77";
  EXPECT_EQ(Plan("button_down { point {} }").back(), "80ms 1 at 0,0 in 400,100 0=42 1=1 3=0" + to);
  EXPECT_EQ(Plan("move { point { x: 5 y: -2 } }").back(),
            "8ms 6 at 5,-2 in 405,98 0=42 1=1 3=0 4=5 5=-2" + to);
  EXPECT_EQ(Plan("button_up { point { x: 5 y: -2 } }").back(),
            "28ms 2 at 5,-2 in 405,98 0=42 1=1 3=0" + to);
}

TEST_F(PostPlannerTest, ChromiumGetsAClickOnNoPlaceFirstAndItsKeysSigned) {
  state_.quirks.id = kChromium;
  EXPECT_THAT(
      Plan("click { point { x: 3 y: 4 } }"),
      ElementsAre("8ms 5 at 3,4 51=77 58=12345", "8ms 1 at 300000,300000 1=1 51=77 58=12345",
                  "28ms 2 at 300000,300000 1=1 51=77 58=12345", "8ms 5 at 3,4 51=77 58=12345",
                  "100ms 1 at 3,4 1=1 51=77 58=12345", "28ms 2 at 3,4 1=1 51=77 58=12345"));
  EXPECT_THAT(Plan("type_text { text: 'a' }"),
              ElementsAre("8ms 10 u61 signed", "0ms 11 u61 signed"));
}

TEST_F(PostPlannerTest, TextGoesACharacterAtATimeAndASurrogatePairStaysWhole) {
  EXPECT_THAT(Plan("type_text { text: 'é😀\\r\\n' }"),
              ElementsAre("8ms 10 ue9", "0ms 11 ue9", "8ms 10 ud83d ude00", "0ms 11 ud83d ude00",
                          "8ms 10 code 36", "0ms 11 code 36"));
}

TEST_F(PostPlannerTest, AChordGoesByTheLayoutAndNeverByTheKeypad) {
  EXPECT_THAT(Plan("press_key { chord: 'cmd+a' }"),
              ElementsAre("8ms 10 code 12 flags 100000", "8ms 11 code 12 flags 100000"));
  EXPECT_THAT(Plan("press_key { chord: 'ctrl+1' }"),
              ElementsAre("8ms 10 code 18 flags 60000", "8ms 11 code 18 flags 60000"));
  EXPECT_THAT(Plan("press_key { chord: 'Left' }"),
              ElementsAre("8ms 10 code 123 flags a00000", "8ms 11 code 123 flags a00000"));
  EXPECT_THAT(Plan("press_key { chord: 'cmd+z' }"), IsEmpty());
  EXPECT_THAT(Plan("press_key { chord: 'F24' }"), IsEmpty());
}

TEST_F(PostPlannerTest, AModifierThatComesUpLeavesTheOthersDown) {
  EXPECT_THAT(Plan("key_down { key: 'shift' }"), ElementsAre("8ms 12 code 56 flags 20000"));
  Plan("key_down { key: 'cmd' }");
  EXPECT_THAT(Plan("key_up { key: 'shift' }"), ElementsAre("8ms 12 code 56 flags 100000"));
  EXPECT_THAT(Plan("key_up { key: 'cmd' }"), ElementsAre("8ms 12 code 55"));
}

TEST(KeyLayoutTest, ALayoutThatTurnsLatinUnderCommandHasLatinShortcuts) {
  const KeyLayout russian([](uint16_t code, uint64_t flags) -> char32_t {
    if (code != 8) return 0;
    return (flags & kCommandFlag) != 0 ? U'c' : U'с';
  });
  EXPECT_EQ(russian.Find(U'c', /*command=*/true), (Stroke{8, 0}));
  EXPECT_EQ(russian.Find(U'c', /*command=*/false), std::nullopt);

  Event control_c{.kind = Event::Kind::kKeyDown, .key = U'c'};
  control_c.modifiers.Add(Modifier::kControl);
  const std::vector<Post> posts = PostPlanner(7, 77).Plan(control_c, {}, russian);
  ASSERT_EQ(posts.size(), 1U);
  EXPECT_EQ(Show(posts.front()), "10 code 8 flags 40000");
}

TEST(LentFocusTest, TheRecordHasItsFourFieldsAndIsZeroElsewhere) {
  FocusRecord expected{};
  expected[4] = 0xF8;
  expected[8] = 0x0D;
  std::ranges::copy(std::array<uint8_t, 4>{0x04, 0x03, 0x02, 0x01}, expected.begin() + 0x3C);
  expected[0x8A] = 1;
  EXPECT_EQ(FocusRecordFor(0x01020304, /*gained=*/true), expected);
  expected[0x8A] = 2;
  EXPECT_EQ(FocusRecordFor(0x01020304, /*gained=*/false), expected);
  EXPECT_EQ(expected.size(), 256U);
}

}  // namespace
}  // namespace backseat::quartz

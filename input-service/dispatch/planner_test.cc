#include "input-service/dispatch/planner.h"

#include <random>

#include "gmock/gmock.h"
#include "input-service/dispatch/fake_window_system.h"

namespace backseat {
namespace {

std::vector<Event> Plan(const v1::Action& action, const Pace& pace = {}) {
  return PlanEvents(action, pace, DesktopPoint::From, {}).value();
}

std::vector<std::string> DescribeAll(const std::vector<Event>& events) {
  std::vector<std::string> texts(events.size());
  std::ranges::transform(events, texts.begin(), Describe);
  return texts;
}

TEST(PlannerTest, AClickLastsAFrameAndARealOneRestsBeforeItToo) {
  v1::Action action;
  action.mutable_click()->mutable_point();
  EXPECT_THAT(DescribeAll(Plan(action, PaceOf(Route::kSentEvent, {.polls = false}, {}))),
              testing::ElementsAre("move 0,0", "down 0,0", "pause", "up 0,0"));
  EXPECT_THAT(DescribeAll(Plan(action, PaceOf(Route::kForeground, {.polls = false}, {}))),
              testing::ElementsAre("move 0,0", "pause", "down 0,0", "pause", "up 0,0"));
}

TEST(PlannerTest, APollingAppHasTheModifierDownUntilItHasReadTheLastNotch) {
  v1::Action action;
  action.mutable_scroll()->set_dy(1);
  action.mutable_scroll()->add_modifiers("ctrl");
  Pace pace = PaceOf(Route::kSentEvent, {.polls = true}, {});
  EXPECT_THAT(DescribeAll(Plan(action, pace)),
              testing::ElementsAre("key_down modifier", "catch_up", "move 0,0 ctrl",
                                   "wheel 0,0 ctrl", "catch_up", "pause", "key_up modifier"));
  pace.held.Add(Modifier::kControl);
  EXPECT_THAT(DescribeAll(Plan(action, pace)),
              testing::ElementsAre("move 0,0 ctrl", "wheel 0,0 ctrl"));
}

TEST(PlannerTest, EachFormOfLineBreakIsOneEnterAndEveryCharacterCounts) {
  v1::Action action;
  action.mutable_type_text()->set_text("\n\r\n\r😀\t");
  const std::vector<Event> events = Plan(action);
  EXPECT_EQ(std::ranges::count(events, Event::Kind::kKeyTap, &Event::kind), 5);
  EXPECT_EQ(std::ranges::count(events, true, &Event::counts), 6);
}

TEST(PlannerTest, ADragPassesThroughEveryPointInOrder) {
  std::mt19937 random(5);
  for (int round = 0; round < 200; ++round) {
    v1::Action action;
    std::vector<DesktopPoint> path(2 + (random() % 12));
    for (DesktopPoint& point : path) {
      point = {static_cast<double>(random() % 9999) / 7, static_cast<double>(random() % 9999) / 7};
      *action.mutable_drag()->add_path() = point.ToProto();
    }
    const std::vector<Event> events = Plan(action);
    std::vector<DesktopPoint> counted;
    for (const Event& event : events) {
      if (event.counts) counted.push_back(event.point);
    }
    EXPECT_EQ(counted, path);
    EXPECT_GT(std::ranges::count(events, Event::Kind::kMove, &Event::kind), 8);
    EXPECT_TRUE(events.back().IsRelease() && events.back().point == path.back());
  }
}

}  // namespace
}  // namespace backseat

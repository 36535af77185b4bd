#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "clients/mirror/stack.h"

namespace backseat::mirror {
namespace {

using namespace std::chrono_literals;
using enum Corner;
using enum PointerEvent::Kind;
using testing::ElementsAre;

constexpr DesktopRect kScreen{0, 0, 2000, 1200};
constexpr Host kHome{7, {100, 100, 800, 600}};
constexpr Host kOther{8, {1000, 100, 800, 600}};
constexpr Size kTile{200, 160};

Stage StageOf(std::vector<Host> hosts) { return {std::move(hosts), {kScreen}}; }

DesktopRect LeadSlot(const Host& host, Corner corner) {
  return Slots(StageOf({host}), host, corner, {&kTile, 1}).front();
}

TEST(SpringTest, FollowersAreSofterByTheirDistanceFromTheLead) {
  EXPECT_EQ(SpringFor(0, Gait::kSettling), (Spring{320, 42}));
  EXPECT_EQ(SpringFor(0, Gait::kDragging), (Spring{900, 55}));
  EXPECT_DOUBLE_EQ(SpringFor(1, Gait::kSettling).stiffness, 150 / 1.261);
  EXPECT_DOUBLE_EQ(SpringFor(1, Gait::kSettling).damping, 30 / 1.116);
  EXPECT_DOUBLE_EQ(SpringFor(-2, Gait::kDragging).stiffness, 260 / 1.684);
  EXPECT_DOUBLE_EQ(SpringFor(-2, Gait::kDragging).damping, 32 / 1.304);
}

TEST(SpringTest, OneStepOfAnyLengthAgreesWithManyTinyOnes) {
  for (const Spring spring : {Spring{320, 42}, Spring{900, 55}, Spring{400, 40}}) {
    for (const double seconds : {0.004, 0.03, 0.1}) {
      Motion tiny{300, -500};
      const double step = seconds / 100'000;
      for (int i = 0; i < 100'000; ++i) {
        tiny.velocity -=
            ((spring.stiffness * tiny.position) + (spring.damping * tiny.velocity)) * step;
        tiny.position += tiny.velocity * step;
      }
      const Motion exact = Advance({300, -500}, 0, spring, seconds);
      EXPECT_NEAR(exact.position, tiny.position, 0.02);
      EXPECT_NEAR(exact.velocity, tiny.velocity, 0.5);
    }
    EXPECT_EQ(Advance({300, -500}, 12, spring, 3600), (Motion{12, 0}));
  }
}

TEST(SpringTest, ASettlingLeadNeverPassesItsCornerHoweverItWasThrown) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> any(-1, 1);
  const Spring spring = SpringFor(0, Gait::kSettling);
  for (int run = 0; run < 500; ++run) {
    const Motion start{any(random) * 400, any(random) * 20'000};
    Motion motion = WithoutOvershoot(start, 0, spring);
    for (int frame = 0; frame < 120; ++frame) {
      motion = Advance(motion, 0, spring, 1.0 / 60);
      ASSERT_GE(motion.position * start.position, 0);
    }
    ASSERT_EQ(motion, Motion());
  }
}

TEST(LayoutTest, ATileKeepsItsAspectWithinTheLimits) {
  EXPECT_EQ(TileSize({1000, 800}, kDefaultEdge), (Size{200, 160}));
  EXPECT_EQ(TileSize({600, 1200}, kDefaultEdge), (Size{100, 200}));
  EXPECT_EQ(TileSize({1000, 800}, 5), (Size{100, 80}));
  EXPECT_EQ(TileSize({1000, 800}, 5000), (Size{400, 320}));
  EXPECT_EQ(TileSize({3000, 30}, kDefaultEdge), (Size{200, 56}));
}

TEST(LayoutTest, AnchorsAreTheCornersInsetAndStayOnTheScreen) {
  EXPECT_EQ(LeadSlot(kHome, kTopLeft), (DesktopRect{124, 124, 200, 160}));
  EXPECT_EQ(LeadSlot(kHome, kBottomRight), (DesktopRect{676, 516, 200, 160}));
  EXPECT_EQ(LeadSlot({1, {1700, 900, 800, 600}}, kBottomRight),
            (DesktopRect{1800, 1040, 200, 160}));
  EXPECT_EQ(LeadSlot({1, {-500, -300, 800, 600}}, kTopLeft), (DesktopRect{0, 0, 200, 160}));
}

TEST(LayoutTest, FollowersFormAColumnAndOverlapWhenItGrowsLong) {
  const auto tops = [](size_t count, Corner corner) {
    std::vector<double> all;
    for (const DesktopRect& slot :
         Slots(StageOf({kHome}), kHome, corner, std::vector(count, kTile))) {
      all.push_back(slot.y);
    }
    return all;
  };
  EXPECT_THAT(tops(2, kTopLeft), ElementsAre(124, 294));
  EXPECT_THAT(tops(2, kBottomLeft), ElementsAre(516, 346));
  EXPECT_THAT(tops(5, kTopLeft), ElementsAre(124, 174, 224, 274, 324));
}

TEST(LayoutTest, EachPartCanBeHitAtEverySize) {
  for (const Size size : {Size{80, 56}, Size{100, 56}, Size{400, 400}}) {
    for (const Corner corner : {kTopLeft, kTopRight, kBottomLeft, kBottomRight}) {
      for (const Part part : {Part::kStop, Part::kHide, Part::kClose, Part::kGrip}) {
        const TileRect rect = RectOf(part, size, corner);
        EXPECT_GE(rect.width, 14);
        EXPECT_EQ(rect.Intersection(RectOf(Part::kBody, size, corner)), rect);
        EXPECT_EQ(PartAt({rect.x, rect.y}, size, corner), part);
        EXPECT_EQ(PartAt({rect.right() - 1, rect.bottom() - 1}, size, corner), part);
      }
    }
  }
}

Anchor Thrown(DesktopPoint from, Velocity velocity) {
  return AnchorAfterThrow(StageOf({kHome, kOther}), kHome, {from.x, from.y, 200, 160}, velocity);
}

TEST(ThrowTest, ADropGoesToTheNearestAnchorAndTiesGoInOrder) {
  EXPECT_EQ(Thrown({401, 321}, {}), (Anchor{7, kBottomRight}));
  EXPECT_EQ(Thrown({400, 320}, {}), (Anchor{7, kTopLeft}));
  EXPECT_EQ(Thrown({676, 320}, {}), (Anchor{7, kTopRight}));
  EXPECT_EQ(Thrown({400, 516}, {}), (Anchor{7, kBottomLeft}));
}

// From the bottom right, with the anchors 552 apart and a diagonal of 1,000, the scores are equal
// where 552 - 0.2 * throw - throw = 0.2 * throw: at a throw of 394.29, or a speed of 716.9.
TEST(ThrowTest, AFlickCrossesTheHostFromAnExactSpeed) {
  EXPECT_EQ(Thrown({676, 516}, {-716, 0}), (Anchor{7, kBottomRight}));
  EXPECT_EQ(Thrown({676, 516}, {-718, 0}), (Anchor{7, kBottomLeft}));
  EXPECT_EQ(Thrown({676, 516}, {-9000, -6000}), (Anchor{7, kTopLeft}));
}

TEST(ThrowTest, OtherHostsCountFromASpeedOf120AndOnlyWhileShown) {
  EXPECT_EQ(Thrown({1000, 516}, {119.9, 0}), (Anchor{7, kBottomRight}));
  EXPECT_EQ(Thrown({1000, 516}, {120, 0}), (Anchor{8, kBottomLeft}));
  const Stage minimized = StageOf({kHome, {8, kOther.bounds, false}});
  EXPECT_EQ(AnchorAfterThrow(minimized, kHome, {1000, 516, 200, 160}, {120, 0}).host, 7U);
}

class StackTest : public testing::Test {
 protected:
  StackTest() {
    stack_.SetStage(StageOf({kHome, kOther}));
    stack_.Put(1, {1000, 800});
  }

  DesktopRect Rect(uint64_t id = 1) const {
    const std::vector<PlacedTile> tiles = stack_.Tiles();
    return std::ranges::find(tiles, id, &PlacedTile::id)->rect;
  }
  std::optional<Spot> Do(PointerEvent::Kind kind, DesktopPoint point, Duration later = 10ms) {
    return stack_.Handle({kind, point, stamp_ += later});
  }

  Stack stack_{kDefaultEdge, kBottomRight};
  Duration stamp_ = {};
};

TEST_F(StackTest, ItIsCarriedAtOnceAndKeepsTheChosenCornerThroughAResize) {
  Do(kPress, {700, 600});
  Do(kMotion, {200, 600});
  Do(kRelease, {200, 600}, 1s);
  stack_.Advance(5s);
  stack_.SetStage(StageOf({{7, {150, 130, 500, 400}}}));
  EXPECT_EQ(Rect(), (DesktopRect{174, 346, 200, 160}));
  EXPECT_FALSE(stack_.moving());
}

TEST_F(StackTest, APauseBeforeLettingGoTakesTheThrowAway) {
  for (const auto& [pause, corner] :
       {std::pair(150ms, kBottomRight), std::pair(10ms, kBottomLeft)}) {
    Do(kPress, {750, 600});
    Do(kMotion, {700, 600});
    Do(kRelease, {700, 600}, pause);
    EXPECT_EQ(stack_.anchor().corner, corner);
  }
}

TEST_F(StackTest, TheGripReadsOnlyVerticalTravelAndKeepsTheCorner) {
  Do(kPress, {680, 520});
  Do(kMotion, {1500, 430});
  EXPECT_EQ(Rect(), (DesktopRect{586, 444, 290, 232}));
  Do(kMotion, {680, 0});
  EXPECT_EQ(stack_.edge(), 400);
  EXPECT_EQ(Do(kRelease, {680, 1000}), std::nullopt);
  EXPECT_EQ(Rect(), (DesktopRect{776, 596, 100, 80}));
  EXPECT_EQ(ResizedEdge(200, 90, kTopRight), 290);
}

TEST_F(StackTest, FollowersTrailTheTileInTheHandWhichStaysOnTheScreen) {
  stack_.Put(2, {1000, 800});
  stack_.Advance(5s);
  Do(kPress, {750, 450});
  Do(kMotion, {450, 450});
  stack_.Advance(50ms);
  EXPECT_DOUBLE_EQ(Rect(1).x, 676 + Advance({}, -300, {900, 55}, 0.05).position);
  EXPECT_DOUBLE_EQ(Rect(2).x,
                   676 + Advance({}, -300, SpringFor(1, Gait::kDragging), 0.05).position);
  Do(kMotion, {0, 0});
  stack_.Advance(5s);
  EXPECT_EQ(Rect(1), (DesktopRect{0, 0, 200, 160}));
  EXPECT_EQ(Rect(2), (DesktopRect{0, 170, 200, 160}));
}

TEST_F(StackTest, AControlFiresOnlyIfPressedAndReleasedOnIt) {
  Do(kPress, {800, 534});
  EXPECT_EQ(Do(kRelease, {830, 534}), std::nullopt);
  EXPECT_EQ(Do(kRelease, {800, 534}), std::nullopt);
  Do(kPress, {800, 534});
  EXPECT_EQ(Do(kRelease, {803, 530}), (Spot{1, Part::kStop}));
}

TEST_F(StackTest, AClickMakesAFollowerTheLead) {
  stack_.Put(2, {1000, 800});
  stack_.Advance(5s);
  Do(kPress, {750, 450});
  Do(kRelease, {751, 450});
  stack_.Advance(5s);
  EXPECT_EQ(Rect(1), LeadSlot(kHome, kBottomRight));
}

TEST_F(StackTest, ItHidesWithItsHostAndLeavesOneThatIsGone) {
  stack_.SetStage(StageOf({{7, kHome.bounds, false}, kOther}));
  EXPECT_TRUE(stack_.Tiles().empty());
  stack_.SetStage(StageOf({kOther}));
  stack_.Advance(5s);
  EXPECT_EQ(Rect(), LeadSlot(kOther, kBottomRight));
}

TEST_F(StackTest, AnyOrderOfEventsEndsAtRestOnTheScreen) {
  std::mt19937 random(2);
  for (int step = 0; step < 20'000; ++step) {
    const std::vector<PlacedTile> tiles = stack_.Tiles();
    const DesktopRect near = tiles.empty() ? kScreen : tiles[random() % tiles.size()].rect;
    const DesktopPoint point{near.x - 20 + (random() % 260), near.y - 20 + (random() % 200)};
    switch (const unsigned choice = random() % 8) {
      case 3:
        stack_.Put(random() % 4, {1.0 * (random() % 2000), 1.0 * (random() % 2000)});
        break;
      case 4:
        stack_.Remove(random() % 12);
        break;
      case 5:
        stack_.SetStage(StageOf({{7 + (random() % 2), {point.x, point.y, 300, 200}}}));
        break;
      case 6:
        stack_.Hover(point);
        break;
      case 7:
        stack_.Advance(16ms);
        break;
      default:
        Do(static_cast<PointerEvent::Kind>(choice), point);
    }
    if (step % 50 != 0) continue;
    stack_.Hover(std::nullopt);
    stack_.Advance(10s);
    ASSERT_FALSE(stack_.moving());
    for (const PlacedTile& tile : stack_.Tiles()) {
      ASSERT_NEAR(tile.rect.Intersection(kScreen).Area(), tile.rect.Area(), 1e-6);
    }
  }
}

}  // namespace
}  // namespace backseat::mirror

#include "input-service/focus/focus_keeper.h"

#include <gmock/gmock.h>

#include "input-service/focus/test_windows.h"

namespace backseat {
namespace {

using std::chrono::seconds;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pair;

constexpr uint64_t kHome = 1;
constexpr uint64_t kTarget = 2;
constexpr uint64_t kNew = 3;
constexpr uint64_t kPersonsApp = 10;
constexpr uint64_t kTargetsApp = 20;
constexpr uint64_t kThirdApp = 30;

class FocusKeeperTest : public testing::Test {
 protected:
  FocusKeeper::Verdict Judge() {
    return keeper_.Judge(view_, {{kTarget, {kTargetsApp, stale_}}}, now_);
  }

  void OpenInFront(const WindowFacts& window) {
    view_.windows.insert(view_.windows.begin(), window);
    view_.focused = IdOf(window);
  }

  void Raise(uint64_t id) {
    std::ranges::stable_partition(view_.windows, [id](const auto& one) { return IdOf(one) == id; });
  }

  void Activate(uint64_t id) {
    Raise(id);
    view_.focused = id;
  }

  bool stale_ = false;
  Instant now_ = Instant(std::chrono::hours(1));
  SeatView view_{.windows = {Shown(kHome, kPersonsApp), Shown(kTarget, kTargetsApp)},
                 .focused = kHome};
  FocusKeeper keeper_{view_};
};

TEST_F(FocusKeeperTest, ANewWindowOfTheTargetsAppIntrudesUntilThePersonsIsBack) {
  OpenInFront(Shown(kNew, kTargetsApp));
  const FocusKeeper::Verdict verdict = Judge();
  EXPECT_EQ(verdict.home, kHome);
  EXPECT_EQ(verdict.took_focus, kTarget);
  EXPECT_THAT(verdict.rose, ElementsAre(kTarget));
  EXPECT_THAT(verdict.suspects, ElementsAre(Pair(kTarget, kTarget), Pair(kNew, kTarget)));
  Activate(kHome);
  EXPECT_TRUE(Judge().at_home);
}

TEST_F(FocusKeeperTest, TheTargetAnswersForADialogThatAnotherProcessShowsForIt) {
  OpenInFront(Shown(kNew, kThirdApp, kTarget));
  EXPECT_EQ(Judge().took_focus, kTarget);
}

TEST_F(FocusKeeperTest, ADialogThatIsATargetItselfAnswersForItself) {
  OpenInFront(Shown(kNew, kTargetsApp, kTarget));
  const FocusKeeper::Targets both = {{kTarget, {kTargetsApp}}, {kNew, {kTargetsApp}}};
  EXPECT_EQ(keeper_.Judge(view_, both, now_).took_focus, kNew);
}

TEST_F(FocusKeeperTest, AWindowOfAThirdAppBecomesThePersons) {
  OpenInFront(Shown(kNew, kThirdApp));
  EXPECT_FALSE(Judge().intruded());
  EXPECT_EQ(Judge().home, kNew);
}

TEST_F(FocusKeeperTest, RisingWithoutTheFocusIsToldApart) {
  Raise(kTarget);
  const FocusKeeper::Verdict verdict = Judge();
  EXPECT_EQ(verdict.took_focus, 0U);
  EXPECT_THAT(verdict.rose, ElementsAre(kTarget));
}

TEST_F(FocusKeeperTest, APersonWhoClicksOrPicksTheTargetHasItAndItsDialogs) {
  for (const Gesture::Kind kind : {Gesture::Kind::kClick, Gesture::Kind::kPick}) {
    SeatView view = view_;
    FocusKeeper keeper(view);
    keeper.Note({kind, kTarget}, now_);
    view.windows = {Shown(kNew, kTargetsApp, kTarget), Shown(kTarget, kTargetsApp),
                    Shown(kHome, kPersonsApp)};
    view.focused = kNew;
    const FocusKeeper::Verdict verdict =
        keeper.Judge(view, {{kTarget, {kTargetsApp, stale_}}}, now_);
    EXPECT_TRUE(verdict.at_home);
    EXPECT_THAT(verdict.suspects, IsEmpty());
  }
}

TEST_F(FocusKeeperTest, AShortcutLeadsToAWindowThatWasThere) {
  keeper_.Note({Gesture::Kind::kShortcut, 0}, now_);
  Activate(kTarget);
  EXPECT_EQ(Judge().home, kTarget);
}

TEST_F(FocusKeeperTest, NeitherAShortcutNorAClickAtHomeExcusesANewWindow) {
  keeper_.Note({Gesture::Kind::kShortcut, 0}, now_);
  keeper_.Note({Gesture::Kind::kClick, kHome}, now_);
  OpenInFront(Shown(kNew, kTargetsApp));
  EXPECT_EQ(Judge().took_focus, kTarget);
}

TEST_F(FocusKeeperTest, AnOldGestureExcusesNothing) {
  keeper_.Note({Gesture::Kind::kClick, kTarget}, now_);
  now_ += seconds(2);
  Activate(kTarget);
  EXPECT_EQ(Judge().took_focus, kTarget);
}

TEST_F(FocusKeeperTest, LongAfterABatchACommandOfThePersonsExcusesAWindowButNoDialog) {
  keeper_.Note({Gesture::Kind::kCommand, 0}, now_);
  now_ += seconds(2);
  OpenInFront(Shown(kNew, kTargetsApp));
  EXPECT_EQ(Judge().took_focus, kTarget);
  stale_ = true;
  view_.windows[0].set_dialog(true);
  EXPECT_EQ(Judge().took_focus, kTarget);
  view_.windows[0].set_dialog(false);
  EXPECT_EQ(Judge().home, kNew);
}

TEST_F(FocusKeeperTest, LongAfterABatchAWindowThatNobodyAskedForStillIntrudes) {
  stale_ = true;
  keeper_.Note({Gesture::Kind::kCommand, 0}, now_);
  now_ += seconds(10);
  OpenInFront(Shown(kNew, kTargetsApp));
  EXPECT_EQ(Judge().took_focus, kTarget);
}

TEST_F(FocusKeeperTest, FocusMayFollowThePointerButNotIntoAWindowThatOpensUnderIt) {
  OpenInFront(Shown(kNew, kTargetsApp));
  view_.under_pointer = kNew;
  EXPECT_EQ(Judge().took_focus, kTarget);
  Raise(kHome);
  view_.focused = view_.under_pointer = kTarget;
  EXPECT_EQ(Judge().home, kTarget);
}

TEST_F(FocusKeeperTest, APersonWhoWorksInTheSameAppKeepsItsNewWindowsButNotTheTargetsDialogs) {
  view_.windows[0].set_app_id(kTargetsApp);
  OpenInFront(Shown(kNew, kTargetsApp, kTarget));
  EXPECT_EQ(Judge().took_focus, kTarget);
  view_.windows[0].mutable_window()->set_owner_id(0);
  EXPECT_EQ(Judge().home, kNew);
}

TEST_F(FocusKeeperTest, NothingIsTakenFromAPersonWhoseWindowHasGone) {
  view_.windows.erase(view_.windows.begin());
  view_.focused = kTarget;
  EXPECT_FALSE(Judge().intruded());
}

TEST_F(FocusKeeperTest, OwnersThatGoRoundInACircleEnd) {
  OpenInFront(Shown(kNew, kThirdApp, kNew));
  EXPECT_FALSE(Judge().intruded());
}

}  // namespace
}  // namespace backseat

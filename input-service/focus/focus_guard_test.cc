#include "input-service/focus/focus_guard.h"

#include <gmock/gmock.h>

#include <latch>
#include <semaphore>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/base/fake_clock.h"
#include "input-service/focus/test_windows.h"

namespace backseat {
namespace {

using std::chrono::seconds;
using testing::ElementsAre;
using testing::IsEmpty;

constexpr uint64_t kHome = 1;
constexpr uint64_t kTarget = 2;
constexpr uint64_t kOpened = 3;
constexpr uint64_t kPersonsApp = 10;
constexpr uint64_t kTargetsApp = 20;
const WindowFacts kDialog = Shown(kOpened, kTargetsApp, kTarget);
const WindowFacts kMenu = Shown(kOpened, kTargetsApp, kTarget, WindowFacts::LAYER_POPUP);

struct Desk {
  void Raise(uint64_t id) {
    std::ranges::stable_partition(view.windows, [id](const auto& one) { return IdOf(one) == id; });
  }
  void Open(const WindowFacts& window) { view.windows.insert(view.windows.begin(), window); }

  SeatView view{.windows = {Shown(kHome, kPersonsApp), Shown(kTarget, kTargetsApp)},
                .focused = kHome};
  std::vector<Gesture> gestures;
  bool activation_works = true;
  bool freeing_works = true;

  bool listening = false;
  bool keys_waiting = false;
  uint64_t keys_went_to = 0;
  std::set<uint64_t> trapped;
  std::set<uint64_t> diverted;
  std::set<uint64_t> tucked;
  std::vector<uint64_t> freed;
  std::optional<DesktopPoint> stand_in;
};

// Its guard's own thread sleeps, so the guard takes a step only within a call from the test.
class FakeSeat : public Seat {
 public:
  explicit FakeSeat(Desk& desk) : desk_(desk) {}

  void LetGuardEnd() { ending_ = true; }

  void Listen(bool on) override { desk_.listening = on; }
  bool HasNews() override { return false; }
  void Await(std::optional<Instant> /*deadline*/) override { ended_.acquire(); }
  void Wake() override {
    if (ending_) ended_.release();
  }
  bool TakeNews() override { return true; }
  std::vector<Gesture> TakeGestures() override { return std::exchange(desk_.gestures, {}); }
  SeatView Look() override { return desk_.view; }
  void Activate(uint64_t window) override {
    if (!desk_.activation_works) return;
    desk_.Raise(window);
    desk_.view.focused = window;
  }
  void TrapKeys(const std::set<uint64_t>& windows) override { desk_.trapped = windows; }
  void ReleaseKeys() override {
    if (std::exchange(desk_.keys_waiting, false)) desk_.keys_went_to = desk_.view.focused;
  }
  void DivertGrabs(const std::set<uint64_t>& windows) override { desk_.diverted = windows; }
  void PlaceStandIn(std::optional<DesktopPoint> point) override { desk_.stand_in = point; }
  void EndGrabs(uint64_t popup) override {
    desk_.freed.push_back(popup);
    if (desk_.freeing_works) desk_.view.pointer_grabbed = desk_.view.keyboard_grabbed = false;
  }
  void Tuck(const std::set<uint64_t>& popups, uint64_t /*under*/) override {
    desk_.tucked = popups;
  }

 private:
  Desk& desk_;
  bool ending_ = false;
  std::binary_semaphore ended_{0};
};

class FocusGuardTest : public testing::Test {
 protected:
  ~FocusGuardTest() override { seat_.LetGuardEnd(); }

  void Act(v1::Delivery delivery = v1::DELIVERY_BACKGROUND) {
    request_.set_dispatch_id(absl::StrCat(request_.dispatch_id(), "i"));
    request_.set_delivery(delivery);
    request_.mutable_target()->mutable_window()->set_id(kTarget);
    guard_.Begin(request_);
    guard_.End(request_);
  }

  // A batch on a window that has gone is a step and no more.
  void Step() {
    ipc::v1::Batch elsewhere;
    elsewhere.set_delivery(v1::DELIVERY_BACKGROUND);
    guard_.Begin(elsewhere);
  }

  std::vector<std::string> Report() {
    std::vector<std::string> lines;
    for (const v1::Disturbance& one : guard_.Disturbances(request_.dispatch_id())) {
      const std::string kind = v1::DisturbanceKind_Name(one.kind());
      lines.push_back(
          absl::StrCat(kind.substr(sizeof("DISTURBANCE_KIND")), one.repaired() ? " repaired" : ""));
    }
    return lines;
  }

  FakeClock clock_;
  Desk desk_;
  FakeSeat seat_{desk_};
  FocusGuard guard_{clock_, seat_};
  ipc::v1::Batch request_;
};

TEST(SeatGuardThreadTest, BatchesGoOnWhileTheDesktopNeverStopsChanging) {
  class RestlessSeat final : public FakeSeat {
   public:
    using FakeSeat::FakeSeat;
    bool HasNews() override {
      heard.count_down(std::exchange(first_, 0));
      return true;
    }

    std::latch heard{1};

   private:
    int first_ = 1;
  };
  const FakeClock clock;
  Desk desk;
  RestlessSeat seat(desk);
  {
    FocusGuard guard(clock, seat);
    seat.heard.wait();
    ipc::v1::Batch request;
    request.set_delivery(v1::DELIVERY_BACKGROUND);
    request.mutable_target()->mutable_window()->set_id(kTarget);
    guard.Begin(request);
    guard.End(request);
    EXPECT_THAT(guard.Disturbances(request.dispatch_id()), IsEmpty());
  }
  EXPECT_THAT(desk.trapped, ElementsAre(kTarget));
}

TEST_F(FocusGuardTest, ADialogGivesTheFocusBackAndTheKeysThatWaitedGoToThePersonsWindow) {
  Act();
  desk_.Open(kDialog);
  desk_.view.focused = kOpened;
  desk_.keys_waiting = true;
  Step();
  EXPECT_THAT(Report(), ElementsAre("FOCUS_TAKEN repaired", "WINDOW_RAISED repaired"));
  EXPECT_EQ(desk_.keys_went_to, kHome);
  EXPECT_THAT(desk_.trapped, ElementsAre(kTarget, kOpened));
  Act();
  EXPECT_THAT(Report(), IsEmpty());
}

TEST_F(FocusGuardTest, AFocusThatGoesAndComesBackBetweenTwoLooksIsReported) {
  Act();
  desk_.Open(kDialog);
  Step();
  desk_.view.trap_had_focus = true;
  EXPECT_THAT(Report(), ElementsAre("FOCUS_TAKEN repaired", "WINDOW_RAISED repaired"));
}

TEST_F(FocusGuardTest, AFocusThatCameAndWentAfterTheRepairIsReportedToo) {
  Act();
  desk_.Open(kDialog);
  Step();
  Step();
  desk_.view.trap_had_focus = true;
  EXPECT_THAT(Report(), ElementsAre("FOCUS_TAKEN repaired", "WINDOW_RAISED repaired"));
}

TEST_F(FocusGuardTest, AFocusThatDoesNotComeBackIsReportedSoAndNoKeyWaitsForEver) {
  Act();
  desk_.activation_works = false;
  desk_.view.focused = kTarget;
  desk_.keys_waiting = true;
  Step();
  EXPECT_TRUE(desk_.keys_waiting);
  clock_.Advance(seconds(2));
  Step();
  EXPECT_FALSE(desk_.keys_waiting);
  // By the person's own doing, which is no repair.
  desk_.view.focused = kHome;
  EXPECT_THAT(Report(), ElementsAre("FOCUS_TAKEN"));
}

TEST_F(FocusGuardTest, AnAppIsLeftAloneSomeTimeAfterItsLastBatch) {
  Act();
  EXPECT_THAT(desk_.diverted, ElementsAre(kTarget));
  clock_.Advance(seconds(3));
  Report();
  EXPECT_THAT(desk_.diverted, IsEmpty());
  EXPECT_THAT(desk_.trapped, ElementsAre(kTarget));
  clock_.Advance(std::chrono::hours(1));
  Report();
  EXPECT_THAT(desk_.trapped, IsEmpty());
  EXPECT_FALSE(desk_.listening);
}

TEST_F(FocusGuardTest, ADialogThatOpensMinutesLaterGetsNeitherTheFocusNorTheKeys) {
  Act();
  clock_.Advance(std::chrono::minutes(20));
  Step();
  desk_.Open(kDialog);
  desk_.view.focused = kOpened;
  desk_.keys_waiting = true;
  Step();
  Step();
  EXPECT_EQ(desk_.keys_went_to, kHome);
}

TEST_F(FocusGuardTest, APopupThatOpensMinutesLaterIsThePersons) {
  Act();
  clock_.Advance(std::chrono::minutes(20));
  desk_.Open(kMenu);
  Step();
  EXPECT_THAT(desk_.tucked, IsEmpty());
  EXPECT_THAT(desk_.diverted, IsEmpty());
}

TEST_F(FocusGuardTest, NothingIsWatchedForLongOnceTheAppHasGone) {
  Act();
  desk_.view.windows.pop_back();
  clock_.Advance(seconds(15));
  Report();
  EXPECT_FALSE(desk_.listening);
}

TEST_F(FocusGuardTest, AFocusIsNotRepairedUntilTheWindowManagerKnowsOfIt) {
  Act();
  desk_.view.focused = kTarget;
  desk_.view.manager_disagrees = true;
  Step();
  clock_.Advance(seconds(2));
  EXPECT_THAT(Report(), ElementsAre("FOCUS_TAKEN"));
}

TEST_F(FocusGuardTest, APersonWhoPicksAWindowJustAfterARepairIsNotSentBack) {
  Act();
  desk_.Raise(kTarget);
  Step();
  EXPECT_THAT(Report(), ElementsAre("WINDOW_RAISED repaired"));
  desk_.gestures = {{Gesture::Kind::kPick, kTarget}};
  desk_.Raise(kTarget);
  desk_.view.manager_disagrees = true;
  Step();
  EXPECT_EQ(IdOf(desk_.view.windows.front()), kTarget);
}

TEST_F(FocusGuardTest, AFocusThatCameAsTheWindowWasSeenToRiseIsReported) {
  Act();
  desk_.Raise(kTarget);
  desk_.view.trap_had_focus = true;
  Step();
  desk_.view.trap_had_focus = false;
  EXPECT_THAT(Report(), ElementsAre("FOCUS_TAKEN repaired", "WINDOW_RAISED repaired"));
}

TEST_F(FocusGuardTest, AnotherAppsWindowThatGetsTheTargetsIdIsLeftAlone) {
  Act();
  desk_.view.windows[1].set_app_id(kTargetsApp + 1);
  desk_.Raise(kTarget);
  desk_.view.focused = kTarget;
  EXPECT_THAT(Report(), IsEmpty());
  EXPECT_THAT(desk_.trapped, IsEmpty());
  EXPECT_EQ(desk_.view.focused, kTarget);
}

TEST_F(FocusGuardTest, AnOpenMenuStaysTuckedAndDivertedUntilAForegroundBatch) {
  Act();
  desk_.Open(kMenu);
  Step();
  clock_.Advance(seconds(600));
  EXPECT_THAT(Report(), IsEmpty());
  EXPECT_THAT(desk_.tucked, ElementsAre(kOpened));
  EXPECT_THAT(desk_.diverted, ElementsAre(kTarget));
  Act(v1::DELIVERY_FOREGROUND);
  EXPECT_THAT(desk_.tucked, IsEmpty());
  EXPECT_THAT(desk_.diverted, IsEmpty());
}

TEST_F(FocusGuardTest, APersonWhoGoesToTheTargetGetsItsMenuAndItGetsTheirDevices) {
  Act();
  desk_.Open(kMenu);
  Step();
  desk_.gestures = {{Gesture::Kind::kClick, kTarget}};
  desk_.Raise(kTarget);
  desk_.view.focused = kTarget;
  EXPECT_THAT(Report(), IsEmpty());
  EXPECT_THAT(desk_.tucked, IsEmpty());
  EXPECT_THAT(desk_.diverted, IsEmpty());
}

TEST_F(FocusGuardTest, TheMenuOfAWindowThatIsInFrontByRightIsNotTucked) {
  desk_.Raise(kTarget);
  Act();
  desk_.Open(kMenu);
  EXPECT_THAT(Report(), IsEmpty());
  EXPECT_THAT(desk_.tucked, IsEmpty());
}

TEST_F(FocusGuardTest, TheStandInIsAtARightClickUntilItsMenuHasOpened) {
  request_.mutable_frame()->set_scale(2);
  v1::Click& click = *request_.add_actions()->mutable_click();
  *click.mutable_point() = ImagePoint{40, 60}.ToProto();
  Act();
  EXPECT_FALSE(desk_.stand_in);
  click.set_button(v1::BUTTON_RIGHT);
  Act();
  EXPECT_EQ(desk_.stand_in, (DesktopPoint{21, 30}));
  desk_.Open(kMenu);
  Step();
  EXPECT_FALSE(desk_.stand_in);
}

TEST_F(FocusGuardTest, TheStandInFollowsThePointerUntilTheBatchEnds) {
  ipc::v1::Batch request;
  request.set_delivery(v1::DELIVERY_BACKGROUND);
  request.mutable_target()->mutable_window()->set_id(kTarget);
  guard_.Begin(request);
  guard_.FollowPointer(request, {20, 30});
  EXPECT_EQ(desk_.stand_in, (DesktopPoint{20, 30}));
  guard_.End(request);
  EXPECT_FALSE(desk_.stand_in);
}

TEST_F(FocusGuardTest, AMenusGrabIsEndedAndReported) {
  Act();
  desk_.Open(kMenu);
  desk_.view.pointer_grabbed = true;
  EXPECT_THAT(Report(), ElementsAre("POINTER_GRABBED repaired"));
}

TEST_F(FocusGuardTest, AGrabThatWillNotEndIsTriedOnceAndReportedUntilTheMenuCloses) {
  Act();
  desk_.freeing_works = false;
  desk_.Open(kMenu);
  desk_.view.keyboard_grabbed = true;
  EXPECT_THAT(Report(), ElementsAre("KEYBOARD_GRABBED"));
  Act();
  EXPECT_THAT(Report(), ElementsAre("KEYBOARD_GRABBED"));
  EXPECT_THAT(desk_.freed, ElementsAre(kOpened));
  desk_.view = Desk().view;
  EXPECT_THAT(Report(), ElementsAre("KEYBOARD_GRABBED repaired"));
}

TEST_F(FocusGuardTest, AGrabWithoutAMenuIsTheTargetsOnlyIfItsBatchPressedAButton) {
  Act();
  desk_.view.pointer_grabbed = true;
  EXPECT_THAT(Report(), IsEmpty());
  desk_.view.pointer_grabbed = false;
  request_.add_actions()->mutable_button_down();
  Act();
  desk_.view.pointer_grabbed = true;
  EXPECT_THAT(Report(), ElementsAre("POINTER_GRABBED"));
}

TEST_F(FocusGuardTest, AGrabFromBeforeTheBatchIsNotBlamedOnTheTarget) {
  desk_.freeing_works = false;
  desk_.view.pointer_grabbed = true;
  Act();
  desk_.Open(kMenu);
  EXPECT_THAT(Report(), IsEmpty());
}

TEST_F(FocusGuardTest, AMenuThatThePersonOpensIsNeitherBlamedOnTheTargetsNorClosesIt) {
  Act();
  desk_.Open(kMenu);
  Step();
  desk_.gestures = {{Gesture::Kind::kClick, kHome}};
  desk_.Open(Shown(4, kPersonsApp, kHome, WindowFacts::LAYER_POPUP));
  desk_.view.pointer_grabbed = true;
  EXPECT_THAT(Report(), IsEmpty());
  EXPECT_THAT(desk_.freed, IsEmpty());
  EXPECT_THAT(desk_.tucked, ElementsAre(kOpened));
}

}  // namespace
}  // namespace backseat

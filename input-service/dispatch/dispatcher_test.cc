#include "input-service/dispatch/dispatcher.h"

#include <future>
#include <random>
#include <thread>

#include "common/base/fake_clock.h"
#include "gmock/gmock.h"
#include "google/protobuf/text_format.h"
#include "input-service/commands/fake_commands.h"
#include "input-service/dispatch/fake_window_system.h"

namespace backseat {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pair;

constexpr const char* kClick = "actions { click { point { x: 10 y: 20 } } }";
constexpr const char* kPress = "actions { button_down { point { x: 10 y: 20 } } }";
constexpr const char* kText = "actions { type_text { text: 'abcdef' } }";

constexpr ToolkitQuirks kPlain{
    .routes = {Route::kSentEvent, Route::kSentEvent, Route::kSentEvent, Route::kSentEvent},
    .polls = false,
    .shares_focus = false,
    .double_click_reach = 0,
    .polls_buttons = false};

class FakeElements final : public Elements {
 public:
  std::optional<Halt> focus_halt;
  StepOutcome outcome;

  ipc::v1::InspectResponse Inspect(const ipc::v1::InspectRequest& /*request*/) override {
    return {};
  }
  bool AwaitTreeChange(const v1::Window& /*window*/, uint64_t /*tree_version*/,
                       Instant /*deadline*/, const Cancellation& /*cancellation*/) override {
    return false;
  }
  std::optional<Halt> CheckFocus(const v1::Window& /*window*/,
                                 const ipc::v1::Focus& /*observed*/) override {
    return focus_halt;
  }
  std::unique_ptr<FocusReader> FollowFocus(const v1::Window& /*window*/) override {
    return nullptr;
  }
  StepOutcome Perform(const v1::Window& /*window*/, const v1::Action& /*action*/,
                      const ipc::v1::Node* /*observed*/, StepContext& /*context*/) override {
    return outcome;
  }
};

class DispatcherTest : public testing::Test {
 protected:
  DispatcherTest() { system_.state = {{100, 100, 400, 300}, true, {}, false, kPlain}; }

  VerifiedGrant Grant(uint64_t fence = 0) {
    const ipc::v1::RaiseFenceRequest any;
    const GrantTerms terms{gate_.boot_nonce(), fence, clock_.Now() + std::chrono::seconds(20)};
    return *gate_.Admit(MintGrant(any, terms, key_), any);
  }

  // `fields` are merged into a background request on the window, whose image is at half size.
  std::pair<v1::Outcome, v1::Reason> Run(const std::string& fields) {
    ipc::v1::Batch request;
    EXPECT_TRUE(google::protobuf::TextFormat::MergeFromString(
        "dispatch_id: 'batch' hold_id: 'hold' delivery: DELIVERY_BACKGROUND focus { control {} }"
        "target { window { id: 1 bounds { x: 100 y: 100 width: 400 height: 300 } } }"
        "frame { bounds { x: 100 y: 100 width: 600 height: 300 } scale: 0.5 }",
        &request));
    EXPECT_TRUE(google::protobuf::TextFormat::MergeFromString(fields, &request));
    response_ = dispatcher_.Dispatch(request, Grant(), cancellation_);
    cancellation_ = {};
    return {response_.outcome(), response_.reason()};
  }

  void AfterEvent(size_t count, const std::function<void()>& effect) {
    system_.after_each_event = [this, count, effect] {
      if (system_.received.size() == count) effect();
    };
  }

  void ExpectRefused(const std::string& fields, v1::Reason reason) {
    EXPECT_THAT(Run(fields), Pair(v1::OUTCOME_REFUSED, reason));
    EXPECT_THAT(system_.received, IsEmpty());
    EXPECT_THAT(response_.steps(), IsEmpty());
  }

  Cancellation cancellation_;
  FakeClock clock_;
  SigningKey key_ = SigningKey::Generate();
  GrantGate gate_{clock_, [this] { return key_.verifying_key(); }};
  FakeWindowSystem system_;
  FakeElements elements_;
  FakeCommands commands_;
  Dispatcher dispatcher_{clock_, gate_, system_, elements_, commands_};
  ipc::v1::BatchReport response_;
};

TEST_F(DispatcherTest, AClickLandsWhereTheFrameMapsIt) {
  EXPECT_EQ(Run(kClick).first, v1::OUTCOME_COMPLETED);
  EXPECT_THAT(system_.received, ElementsAre("move 120,140", "down 120,140", "up 120,140"));
  EXPECT_EQ(response_.steps(0).route(), "sent_event");
  EXPECT_EQ(response_.steps(0).evidence(), v1::EVIDENCE_RECEIVED);
  EXPECT_FALSE(response_.holding());
}

TEST_F(DispatcherTest, ADoubleClickThatAStallSplitsIsNotCompleted) {
  ToolkitQuirks polling = kPlain;
  polling.polls = true;
  system_.state = {{100, 100, 400, 300}, true, {}, false, polling};
  AfterEvent(3, [] { std::this_thread::sleep_for(std::chrono::milliseconds(450)); });
  EXPECT_THAT(Run("actions { click { point { x: 10 y: 20 } count: 2 } }"),
              Pair(v1::OUTCOME_PARTIAL, v1::REASON_NOT_APPLIED));
  EXPECT_THAT(system_.received, ElementsAre("move 120,140", "down 120,140", "up 120,140",
                                            "down 120,140", "up 120,140"));
}

TEST_F(DispatcherTest, AMovedOrGoneWindowIsRefusedEvenAfterAWait) {
  system_.state.emplace().bounds = {101, 100, 400, 300};
  ExpectRefused(absl::StrCat("actions { wait {} }", kClick), v1::REASON_WINDOW_MOVED);
  system_.state.reset();
  ExpectRefused(kClick, v1::REASON_WINDOW_GONE);
}

TEST_F(DispatcherTest, AWindowThatMovesBetweenStepsEndsTheBatch) {
  AfterEvent(3, [this] { system_.state.emplace().bounds = {0, 0, 400, 300}; });
  EXPECT_THAT(Run(absl::StrCat(kClick, kClick)),
              Pair(v1::OUTCOME_PARTIAL, v1::REASON_WINDOW_MOVED));
  EXPECT_EQ(response_.steps_size(), 1);
  EXPECT_EQ(system_.received.size(), 3U);
}

TEST_F(DispatcherTest, ALaterStepThatCannotBeSentRefusesTheWholeBatch) {
  const std::string beside = absl::StrCat(kClick, "actions { click { point { x: 250 y: 20 } } }");
  ExpectRefused(beside, v1::REASON_POINT_OUTSIDE);
  TargetState state{{100, 100, 400, 300}, true, {{2, {500, 100, 200, 100}}}, false, kPlain};
  state.quirks.routes.wheel = Route::kVirtualPointer;
  system_.state = state;
  system_.unsafe_route = Route::kVirtualPointer;
  ExpectRefused(absl::StrCat(kClick, "actions { scroll { point {} dy: 1 } }"),
                v1::REASON_BACKGROUND_UNAVAILABLE);
  EXPECT_EQ(Run(beside).first, v1::OUTCOME_COMPLETED);
}

TEST_F(DispatcherTest, AnAppThatHangsBeforeDuringOrAfterTheEventsGetsATrueOutcome) {
  system_.reading = AppResponse::kUnresponsive;
  ExpectRefused(kClick, v1::REASON_APP_UNRESPONSIVE);

  system_.reading = AppResponse::kDone;
  AfterEvent(1, [this] { system_.reading = AppResponse::kUnresponsive; });
  EXPECT_THAT(Run("actions { type_text { text: '" + std::string(500, 'a') + "' } }"),
              Pair(v1::OUTCOME_PARTIAL, v1::REASON_APP_UNRESPONSIVE));
  EXPECT_EQ(response_.steps(0).sent_count(), system_.received.size());
  EXPECT_LT(system_.received.size(), 100U);

  system_.received.clear();
  system_.reading = AppResponse::kDone;
  EXPECT_EQ(Run(kClick).first, v1::OUTCOME_COMPLETED);
  EXPECT_EQ(response_.steps(0).evidence(), v1::EVIDENCE_DISPATCHED);
}

TEST_F(DispatcherTest, TheDeadlineStopsTheVeryNextEvent) {
  AfterEvent(2, [this] { clock_.Advance(std::chrono::seconds(20)); });
  EXPECT_EQ(Run(kText).first, v1::OUTCOME_PARTIAL);
  EXPECT_THAT(system_.received, ElementsAre("tap a", "tap b"));
  EXPECT_EQ(response_.steps(0).sent_count(), 2U);
}

TEST_F(DispatcherTest, ACancelThatComesFirstRefusesTheBatch) {
  cancellation_.Cancel();
  ExpectRefused(kClick, v1::REASON_CANCELLED);
}

TEST_F(DispatcherTest, RaisingTheFenceWaitsUntilTheOldBatchHasLetGo) {
  std::future<std::string> last_event;
  AfterEvent(2, [&] {
    last_event = std::async(std::launch::async, [this] {
      dispatcher_.RaiseFence(Grant(1));
      return system_.received.back();
    });
    while (gate_.fence() == 0) std::this_thread::yield();
  });
  EXPECT_THAT(Run(absl::StrCat(kPress, kText)), Pair(v1::OUTCOME_PARTIAL, v1::REASON_SERVICE_LOST));
  EXPECT_EQ(last_event.get(), "up 120,140");
  EXPECT_EQ(system_.received.size(), 3U);
}

TEST_F(DispatcherTest, TheObservedFocusIsCheckedOnlyIfKeysComeFirst) {
  elements_.focus_halt = Halt{v1::REASON_FOCUS_CHANGED, "moved"};
  ExpectRefused(kText, v1::REASON_FOCUS_CHANGED);
  EXPECT_EQ(Run(absl::StrCat(kClick, kText)).first, v1::OUTCOME_COMPLETED);
}

TEST_F(DispatcherTest, TextDoesNotFollowEnterIntoADialog) {
  AfterEvent(2, [this] { system_.state = TargetState{{100, 100, 400, 300}, true, {}, true}; });
  EXPECT_THAT(Run("actions { type_text { text: 'a\\r\\nb' } }"),
              Pair(v1::OUTCOME_PARTIAL, v1::REASON_FOCUS_CHANGED));
  EXPECT_THAT(system_.received, ElementsAre("tap a", "tap named"));
  EXPECT_EQ(response_.steps(0).sent_count(), 3U);
}

TEST_F(DispatcherTest, AnElementActionThatMayHaveRunIsUnknown) {
  elements_.outcome = {Sent::kPerhaps, {}, Halt{v1::REASON_APP_UNRESPONSIVE, "no reply"}};
  EXPECT_THAT(Run("actions { increment { element_id: 'e1' } }"),
              Pair(v1::OUTCOME_UNKNOWN, v1::REASON_APP_UNRESPONSIVE));
}

TEST_F(DispatcherTest, AHeldModifierAppliesToLaterChordsButNotToText) {
  Run("actions { key_down { key: 'ctrl' } }");
  EXPECT_TRUE(response_.holding());
  Run("actions { press_key { chord: 'a' } } actions { type_text { text: 'b' } }");
  dispatcher_.ReleaseHold("hold");
  EXPECT_THAT(system_.received, ElementsAre("key_down modifier", "key_down a ctrl", "key_up a ctrl",
                                            "tap b", "key_up modifier ctrl"));
}

TEST_F(DispatcherTest, AHoldOutlivesARefusalButNotAnotherBatchOnItsWindow) {
  Run(kPress);
  EXPECT_EQ(Run("actions { click { point { x: 250 y: 20 } } }").first, v1::OUTCOME_REFUSED);
  EXPECT_TRUE(response_.holding());
  Run("hold_id: 'other' actions { type_text { text: 'a' } }");
  EXPECT_THAT(system_.received, ElementsAre("move 120,140", "down 120,140", "up 120,140", "tap a"));
}

TEST_F(DispatcherTest, WhereverABatchIsCancelledAllThatWentDownComesUpOnce) {
  const std::vector<std::string> actions = {
      kClick,
      kPress,
      kText,
      "actions { button_up {} }",
      "actions { key_down { key: 'x' } }",
      "actions { key_up { key: 'x' } }",
      "actions { press_key { chord: 'ctrl+x' } }",
      "actions { drag { path { x: 1 y: 1 } path { x: 90 y: 90 } } }"};
  std::mt19937 random(3);
  for (int round = 0; round < 300; ++round) {
    std::string fields;
    for (int i = 0; i < 6; ++i) fields += actions[random() % actions.size()];
    const size_t cancel_at = 1 + (random() % 30);
    system_.received.clear();
    AfterEvent(cancel_at, [this] { cancellation_.Cancel(); });
    const v1::Outcome outcome = Run(fields).first;
    EXPECT_FALSE(outcome == v1::OUTCOME_PARTIAL && response_.holding());
    AfterEvent(0, [] {});
    dispatcher_.ReleaseHold("hold");

    std::map<std::string, int> down;
    for (size_t i = 0; i < system_.received.size(); ++i) {
      const std::string kind = system_.received[i].substr(0, system_.received[i].find(' '));
      int& count = down[kind.starts_with("key") ? "key" : "button"];
      count += static_cast<int>(kind.ends_with("down")) - static_cast<int>(kind.ends_with("up"));
      ASSERT_THAT(count, testing::AnyOf(0, 1)) << fields;
      ASSERT_TRUE(i < cancel_at || kind.ends_with("up")) << fields;
    }
    EXPECT_EQ(down["key"] + down["button"], 0) << fields;
  }
}

}  // namespace
}  // namespace backseat

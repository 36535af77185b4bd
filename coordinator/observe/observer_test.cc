#include "coordinator/observe/observer.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "common/base/error_reason.h"
#include "coordinator/journal/test_state.h"
#include "coordinator/observe/fake_desktop.h"

namespace backseat {
namespace {

using std::chrono::seconds;
using testing::ElementsAre;

class ObserverTest : public testing::Test {
 protected:
  ObserverTest() { request_.mutable_window()->set_title("Notes"); }

  absl::StatusOr<v1::Observation> Observe() { return observer_.Observe(caller_, request_); }
  LeaseState StateOf(const v1::Observation& seen) {
    return leases_.Find("ada", seen.id()).value().state;
  }

  TestState state_;
  FakeDesktop desktop_;
  LeaseTable leases_{state_.clock};
  Observer observer_{desktop_.services(), leases_, state_.clock,
                     state_->signer,      "desk",  seconds(30)};
  Caller caller_{"ada", LocalRights()};
  v1::ObserveRequest request_;
};

TEST_F(ObserverTest, TheReceiptBindsTheImageAndTheTree) {
  v1::Observation seen = Observe().value();
  EXPECT_EQ(seen.image().data(), desktop_.pixels);
  ASSERT_EQ(seen.elements_size(), 1);
  EXPECT_EQ(VerifyObservation(seen, state_.keys()).value().caller(), "ada");
  seen.mutable_elements(0)->set_role("link");
  EXPECT_FALSE(VerifyObservation(seen, state_.keys()).ok());
}

TEST_F(ObserverTest, ALookMakesTwoCallsAndKeepsAnImageThatIsNotSentAgain) {
  ASSERT_TRUE(Observe().ok());
  desktop_.TakeCalls();
  EXPECT_EQ(Observe().value().image().data(), desktop_.pixels);
  EXPECT_THAT(desktop_.TakeCalls(), ElementsAre("Capture", "Inspect"));
}

TEST_F(ObserverTest, ALeaseLastsItsLifetimeByTheClock) {
  const v1::Observation seen = Observe().value();
  EXPECT_EQ(seen.expire_time().seconds() - seen.capture_time().seconds(), 30);
  state_.clock.Advance(seconds(29));
  EXPECT_EQ(StateOf(seen), LeaseState::kOpen);
  state_.clock.Advance(seconds(2));
  EXPECT_EQ(StateOf(seen), LeaseState::kExpired);
}

TEST_F(ObserverTest, RememberedFactsNeverPickTheWindow) {
  ASSERT_TRUE(Observe().ok());
  desktop_.window().set_title("Renamed");
  desktop_.AddWindow(2);
  EXPECT_EQ(Observe().value().window().id(), 2U);
  desktop_.facts.mutable_windows()->RemoveLast();
  EXPECT_TRUE(absl::IsNotFound(Observe().status()));
}

TEST_F(ObserverTest, AWindowThatMovesWhileItsTreeIsReadIsNotSigned) {
  desktop_.input.On<ipc::v1::InspectRequest>([](const auto&, auto& response) {
    response.mutable_tree()->add_nodes()->set_handle("ok");
    *response.mutable_bounds() = DesktopRect{101, 100, 400, 300}.ToProto();
    return absl::OkStatus();
  });
  EXPECT_EQ(ReasonOf(Observe().status()), "WINDOW_MOVED");
}

TEST_F(ObserverTest, WithoutTheInputServiceThereIsAPictureButNoLease) {
  desktop_.input.health = absl::UnavailableError("down");
  EXPECT_TRUE(absl::IsUnavailable(Observe().status()));
  request_.mutable_lease_ttl();
  const v1::Observation seen = Observe().value();
  EXPECT_EQ(seen.tree_quality(), v1::TREE_QUALITY_UNAVAILABLE);
  EXPECT_EQ(StateOf(seen), LeaseState::kLookOnly);
}

}  // namespace
}  // namespace backseat

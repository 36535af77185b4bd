#include "coordinator/act/act_handler.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <future>

#include "coordinator/journal/test_state.h"
#include "coordinator/observe/fake_desktop.h"

namespace backseat {
namespace {

using std::chrono::seconds;
using testing::ElementsAre;

// All of a coordinator that a restart forgets.
struct Pipeline {
  TestState& state;
  Services services;
  const Clock& clock = state.clock;
  EventHub events{clock};
  LeaseTable leases{clock};
  SessionTable sessions{leases, clock};
  ProcessQueue queue = {};
  StopSwitch stop{state.folder, services.input, leases, events, clock};
  TakeoverSwitch takeover{leases, events, clock};
  AskTable asks{events, clock};
  SecretStore secrets{state.folder};
  Observer observer{services, leases, clock, state->signer, "desk", seconds(30)};
  ActHandler handler{{services, leases, queue, *state->journal, observer, stop, takeover, asks,
                      secrets, events, sessions, clock},
                     state->secret};
};

class ActTest : public testing::Test {
 protected:
  ActTest() { Restart(); }

  void Restart() {
    pipeline_.reset();
    state_.Reopen();
    pipeline_ = std::make_unique<Pipeline>(state_, desktop_.services());
  }
  std::string Observe() {
    v1::ObserveRequest request;
    request.mutable_window()->set_id(FakeDesktop::kWindow);
    return pipeline_->observer.Observe(call_.caller, request).value().id();
  }
  static v1::ActRequest Click(const std::string& observation_id, const std::string& id = "") {
    v1::ActRequest request;
    request.set_request_id(id);
    request.set_observation_id(observation_id);
    *request.add_actions()->mutable_click()->mutable_point() = DesktopPoint{10, 10}.ToProto();
    return request;
  }
  v1::ActRequest Quit(const std::string& id) {
    v1::ActRequest request;
    request.set_request_id(id);
    request.add_actions()->mutable_quit_app()->set_pid(desktop_.window().pid());
    return request;
  }
  v1::ActionResult Act(const v1::ActRequest& request) {
    return pipeline_->handler.Act(call_, request).value().result();
  }
  // Why it was refused; and checks that nothing was sent.
  v1::Reason Refused(const v1::ActRequest& request) {
    const size_t sent = desktop_.batches.size();
    const v1::ActionResult result = Act(request);
    EXPECT_EQ(result.outcome(), v1::OUTCOME_REFUSED);
    EXPECT_EQ(desktop_.batches.size(), sent);
    return result.reason();
  }

  TestState state_;
  FakeDesktop desktop_;
  std::unique_ptr<Pipeline> pipeline_;
  const Call call_{.caller = {"ada", LocalRights()}};
};

TEST_F(ActTest, AClickMakesFiveCallsAndGivesTheNextLease) {
  const std::string seen = Observe();
  desktop_.TakeCalls();
  const v1::ActionResult result = Act(Click(seen));
  EXPECT_THAT(desktop_.TakeCalls(),
              ElementsAre("Guard", "Settle", "Capture", "Dispatch", "Inspect"));
  EXPECT_EQ(VerifyResult(result, state_.keys()).value().observation_id(), seen);
  EXPECT_EQ(Act(Click(result.observation().id())).outcome(), v1::OUTCOME_COMPLETED);
}

TEST_F(ActTest, TheLeaseIsSpentInTheJournalBeforeAnythingIsSent) {
  const std::string seen = Observe();
  desktop_.input.run = [&, send = desktop_.input.run](const ipc::v1::Batch& batch) {
    EXPECT_TRUE(state_->journal->SpenderOf("ada", seen).value());
    return send(batch);
  };
  EXPECT_EQ(Act(Click(seen)).outcome(), v1::OUTCOME_COMPLETED);
}

TEST_F(ActTest, OfManyWhoRaceForALeaseOneWins) {
  const v1::ActRequest request = Click(Observe());
  std::array<std::future<v1::ActionResult>, 8> racers;
  for (auto& racer : racers) racer = std::async(std::launch::async, [&] { return Act(request); });
  int lost = 0;
  for (auto& racer : racers) lost += racer.get().reason() == v1::REASON_LEASE_CONSUMED ? 1 : 0;
  EXPECT_EQ(lost, 7);
  EXPECT_EQ(desktop_.batches.size(), 1U);
}

TEST_F(ActTest, ARepeatAfterARestartGetsTheReceiptAndSendsNothingWithOrWithoutALease) {
  for (const bool leased : {true, false}) {
    const v1::ActRequest request = leased ? Click(Observe(), "click") : Quit("quit");
    const v1::ActionResult first = Act(request);
    EXPECT_EQ(first.outcome(), v1::OUTCOME_COMPLETED) << first.message();
    Restart();
    EXPECT_EQ(Act(request).receipt().SerializeAsString(), first.receipt().SerializeAsString());
  }
  EXPECT_EQ(desktop_.batches.size(), 2U);
}

TEST_F(ActTest, ABatchWithoutAReportIsUnknownAndKeepsItsLease) {
  const std::string seen = Observe();
  desktop_.input.run = [](const ipc::v1::Batch&) { return absl::UnavailableError("died"); };
  EXPECT_EQ(Act(Click(seen)).outcome(), v1::OUTCOME_UNKNOWN);
  EXPECT_EQ(Refused(Click(seen)), v1::REASON_LEASE_CONSUMED);
}

TEST_F(ActTest, ARefusalGivesTheLeaseBack) {
  const std::string seen = Observe();
  desktop_.input.health = absl::UnavailableError("down");
  EXPECT_EQ(Refused(Click(seen)), v1::REASON_SERVICE_LOST);
  desktop_.input.health = absl::OkStatus();
  EXPECT_EQ(Act(Click(seen)).outcome(), v1::OUTCOME_COMPLETED);
}

TEST_F(ActTest, AnInputServiceThatGoesDuringTheChecksIsARefusalAndNotUnknown) {
  const std::string seen = Observe();
  desktop_.capture.On<ipc::v1::GuardRequest>([&](const auto&, auto&) {
    desktop_.input.health = absl::UnavailableError("down");
    return absl::OkStatus();
  });
  EXPECT_EQ(Refused(Click(seen)), v1::REASON_SERVICE_LOST);
  EXPECT_FALSE(state_->journal->SpenderOf("ada", seen).value());
}

TEST_F(ActTest, AnExpiredLeaseIsRefusedWithAFreshOne) {
  const std::string seen = Observe();
  state_.clock.Advance(seconds(31));
  const v1::ActionResult result = Act(Click(seen));
  EXPECT_EQ(result.reason(), v1::REASON_LEASE_EXPIRED);
  EXPECT_EQ(Act(Click(result.observation().id())).outcome(), v1::OUTCOME_COMPLETED);
  EXPECT_EQ(desktop_.batches.size(), 1U);
}

TEST_F(ActTest, AnActionEndsTheOtherLeasesOnItsWindowWithOrWithoutALease) {
  const std::string first = Observe();
  Act(Click(Observe()));
  EXPECT_EQ(Refused(Click(first)), v1::REASON_LEASE_SUPERSEDED);
  const std::string second = Observe();
  Act(Quit(""));
  EXPECT_EQ(Refused(Click(second)), v1::REASON_LEASE_SUPERSEDED);
}

TEST_F(ActTest, OfSeveralCausesTheHighestInRankIsNamed) {
  const v1::ActRequest request = Click(Observe());
  desktop_.pixels = "another picture";
  EXPECT_EQ(Refused(request), v1::REASON_CONTENT_CHANGED);
  desktop_.window().mutable_bounds()->set_x(150);
  EXPECT_EQ(Refused(request), v1::REASON_WINDOW_MOVED);
  desktop_.facts.clear_windows();
  EXPECT_EQ(Refused(request), v1::REASON_WINDOW_GONE);
}

TEST_F(ActTest, AModalDialogIsNamed) {
  const v1::ActRequest request = Click(Observe());
  v1::Window& dialog = desktop_.AddWindow(2);
  dialog.set_modal(true);
  dialog.set_owner_id(FakeDesktop::kWindow);
  const v1::ActionResult result = Act(request);
  EXPECT_EQ(result.reason(), v1::REASON_BLOCKED_BY_DIALOG);
  EXPECT_EQ(result.blocked_by().id(), 2U);
}

v1::Action ClickOnRole(const char* role) {
  v1::Action action;
  action.mutable_click()->mutable_locator()->set_role(role);
  return action;
}

v1::ActRequest InWindow(const std::vector<v1::Action>& actions) {
  v1::ActRequest request;
  request.set_request_id("by-window");
  request.mutable_window()->set_app("Editor");
  request.mutable_step_timeout();
  request.mutable_actions()->Assign(actions.begin(), actions.end());
  return request;
}

TEST_F(ActTest, EachLocatorGoesByALookOfItsOwnWhichTheReceiptNames) {
  const v1::ActRequest request = InWindow({ClickOnRole("button"), ClickOnRole("button")});
  v1::ActionResult result = Act(request);
  const v1::ActionStatement stated = VerifyResult(result, state_.keys()).value();
  ASSERT_EQ(result.looks_size(), 2);
  EXPECT_EQ(stated.observation_id(), result.looks(0).id());
  EXPECT_EQ(stated.steps(1).look_receipt_sha256(), ReceiptDigest(result.looks(1).receipt()));
  Restart();
  EXPECT_EQ(Act(request).receipt().payload(), result.receipt().payload());
  EXPECT_EQ(desktop_.batches.size(), 2U);
  result.mutable_looks()->RemoveLast();
  EXPECT_FALSE(VerifyResult(result, state_.keys()).ok());
}

TEST_F(ActTest, AMissIsARefusalOnlyIfNothingWasSentBeforeIt) {
  v1::ActRequest request = Click(Observe());
  request.mutable_step_timeout();
  request.mutable_actions(0)->mutable_wait();
  *request.add_actions() = ClickOnRole("link");
  EXPECT_EQ(Act(request).outcome(), v1::OUTCOME_REFUSED);
  *request.mutable_actions(0) = ClickOnRole("button");
  const v1::ActionResult result = Act(request);
  EXPECT_EQ(result.outcome(), v1::OUTCOME_PARTIAL);
  EXPECT_EQ(result.reason(), v1::REASON_ELEMENT_NOT_FOUND);
  EXPECT_EQ(Refused(request), v1::REASON_LEASE_CONSUMED);
}

TEST_F(ActTest, APointAfterALocatorIsGuardedBeforeAnythingIsSent) {
  v1::ActRequest request = Click(Observe());
  *request.add_actions() = ClickOnRole("button");
  request.mutable_actions()->SwapElements(0, 1);
  desktop_.pixels = "another picture";
  EXPECT_EQ(Refused(request), v1::REASON_CONTENT_CHANGED);
}

TEST_F(ActTest, ALaterLegWithoutAReportMakesTheBatchUnknown) {
  desktop_.input.run = [&, send = desktop_.input.run](const ipc::v1::Batch& batch) {
    return desktop_.batches.empty() ? send(batch) : absl::UnavailableError("died");
  };
  const v1::Action click = ClickOnRole("button");
  EXPECT_EQ(Act(InWindow({click, click, click})).outcome(), v1::OUTCOME_UNKNOWN);
}

TEST_F(ActTest, ATextThatAStepLooksForStaysOutOfTheReceipt) {
  v1::Action wait;
  wait.mutable_wait_for()->set_text_disappears("hunter2");
  v1::Action click = ClickOnRole("button");
  click.mutable_click()->mutable_locator()->mutable_within()->set_text("hunter2");
  EXPECT_THAT(Act(InWindow({wait, click})).receipt().payload(),
              testing::Not(testing::HasSubstr("hunter2")));
}

TEST_F(ActTest, AStopRefusesActionsWithOrWithoutALease) {
  const v1::ActRequest request = Click(Observe());
  ASSERT_TRUE(pipeline_->stop.Stop("bob", "").ok());
  EXPECT_EQ(Refused(request), v1::REASON_STOPPED);
  EXPECT_EQ(Refused(Quit("")), v1::REASON_STOPPED);
}

}  // namespace
}  // namespace backseat

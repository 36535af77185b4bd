#include "input-service/dispatch/content_recheck.h"

#include "common/base/fake_clock.h"
#include "gmock/gmock.h"

namespace backseat {
namespace {

using std::chrono::milliseconds;
using testing::IsEmpty;
using testing::SizeIs;

class ContentRecheckTest : public testing::Test {
 protected:
  // Guards the step of that index, which the guard has just passed.
  ContentRecheck Gate(int index) {
    clock_.Advance(std::chrono::seconds(1));
    request_.mutable_guarded()->set_index(index);
    request_.mutable_guarded()->set_checked_nanos(
        Duration(clock_.Now().time_since_epoch()).count());
    return {request_, clock_, ask_};
  }

  FakeClock clock_;
  ipc::v1::Batch request_;
  std::vector<ipc::v1::GuardQuestion> asked_;
  std::optional<Halt> answer_;
  const AskGuard ask_ = [this](const ipc::v1::GuardQuestion& question) {
    asked_.push_back(question);
    return answer_;
  };
};

TEST_F(ContentRecheckTest, APromptFirstStepAsksNothing) {
  ContentRecheck gate = Gate(0);
  gate.EnterStep(0);
  clock_.Advance(milliseconds(10));
  EXPECT_FALSE(gate.BeforeFocus(false) || gate.AfterFocus());
  EXPECT_THAT(asked_, IsEmpty());
}

TEST_F(ContentRecheckTest, OnlyTheGuardedStepAsksHoweverQuickTheOnesBeforeItWere) {
  ContentRecheck gate = Gate(1);
  answer_ = Halt{v1::REASON_CONTENT_CHANGED, ""};
  gate.EnterStep(0);
  EXPECT_FALSE(gate.BeforeFocus(true) || gate.AfterFocus());
  gate.EnterStep(1);
  EXPECT_TRUE(gate.BeforeFocus(false));
  ASSERT_THAT(asked_, SizeIs(1));
  EXPECT_TRUE(asked_[0].focus_given());
  EXPECT_FALSE(asked_[0].step_begun());
}

TEST_F(ContentRecheckTest, ItAsksAgainAfterABusyAppAndAfterTheSeatUntilTheStepHasPressed) {
  ContentRecheck gate = Gate(0);
  gate.EnterStep(0);
  clock_.Advance(std::chrono::seconds(1));
  EXPECT_FALSE(gate.AfterFocus());
  clock_.Advance(std::chrono::seconds(1));
  EXPECT_FALSE(gate.BeforeFocus(false));
  ASSERT_THAT(asked_, SizeIs(1));
  EXPECT_FALSE(gate.BeforeFocus(true));
  ASSERT_THAT(asked_, SizeIs(2));
  EXPECT_TRUE(asked_[1].step_begun());
  gate.Close();
  clock_.Advance(std::chrono::seconds(1));
  EXPECT_FALSE(gate.BeforeFocus(true));
  EXPECT_THAT(asked_, SizeIs(2));
}

}  // namespace
}  // namespace backseat

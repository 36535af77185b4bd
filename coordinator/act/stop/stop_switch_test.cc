#include "coordinator/act/stop/stop_switch.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "common/base/error_reason.h"
#include "common/crypto/digest.h"
#include "common/os/files.h"
#include "common/state/state_dir.h"
#include "coordinator/ipc/fake_link.h"

namespace backseat {
namespace {

namespace fs = std::filesystem;

class StopSwitchTest : public testing::Test {
 protected:
  StopSwitchTest() { fs::create_directories(folder_ / state_layout::kRun); }
  ~StopSwitchTest() override { fs::remove_all(folder_); }

  StopSwitch Start() { return {folder_, input_, leases_, events_, SystemClock()}; }

  const fs::path folder_ = fs::temp_directory_path() / ("backseat-" + RandomHex(8));
  FakeLink input_;
  LeaseTable leases_{SystemClock()};
  EventHub events_{SystemClock()};
};

TEST_F(StopSwitchTest, AResumeDoesNotReviveWhatWasUnderWay) {
  StopSwitch stop = Start();
  const Cancellation before = stop.Watch();
  EXPECT_FALSE(before.cancelled());
  ASSERT_TRUE(stop.Stop("ada", "").ok());
  const Cancellation during = stop.Watch();
  ASSERT_TRUE(stop.Resume("ada").ok());
  EXPECT_TRUE(before.cancelled());
  EXPECT_TRUE(during.cancelled());
  EXPECT_FALSE(stop.Watch().cancelled());
}

TEST_F(StopSwitchTest, TheLongestNoteSurvivesARestartAndLeavesNothingForTheNextStop) {
  const std::string note(1024, '\1');
  ASSERT_TRUE(Start().Stop(std::string(256, '\2'), note).ok());
  EXPECT_EQ(Start().state().value_or(v1::StopState()).note(), note);
  ASSERT_TRUE(Start().Resume("ada").ok());
  EXPECT_FALSE(Start().state());
  ASSERT_TRUE(Start().Stop("ada", "short").ok());
  EXPECT_EQ(Start().state().value_or(v1::StopState()).note(), "short");
}

TEST_F(StopSwitchTest, AFileThatCannotBeReadIsAStop) {
  for (const char* content : {"", "backseat-stop 1\n{", "backseat-stop 2\n{}"}) {
    ASSERT_TRUE(ReplaceFile(folder_ / "stop", content, Survives::kProcessCrash).ok());
    EXPECT_TRUE(Start().state());
  }
}

TEST_F(StopSwitchTest, AStopThatCannotBeStoredHoldsAndSaysSo) {
  StopSwitch stop = Start();
  fs::remove_all(folder_);
  EXPECT_EQ(ReasonOf(stop.Stop("ada", "").status()), "STORAGE_FULL");
  EXPECT_TRUE(stop.Watch().cancelled());
  fs::create_directories(folder_ / state_layout::kRun);
  EXPECT_TRUE(stop.Stop("ada", "").ok());
  EXPECT_TRUE(Start().state());
}

TEST_F(StopSwitchTest, AStopThatTheServiceDoesNotConfirmIsStoredAndSaysSo) {
  input_.health = absl::UnavailableError("frozen");
  EXPECT_EQ(ReasonOf(Start().Stop("ada", "").status()), "SERVICE_LOST");
  EXPECT_TRUE(Start().state());
}

TEST(AttributeToStopTest, NamesTheStopOnlyWhereItIsTheCause) {
  const auto reason_of = [](v1::Outcome outcome, v1::Reason reason) {
    v1::ActionResult result;
    result.set_outcome(outcome);
    result.set_reason(reason);
    AttributeToStop(result);
    EXPECT_EQ(result.outcome(), outcome);
    return result.reason();
  };
  EXPECT_EQ(reason_of(v1::OUTCOME_REFUSED, v1::REASON_LEASE_UNKNOWN), v1::REASON_STOPPED);
  EXPECT_EQ(reason_of(v1::OUTCOME_PARTIAL, v1::REASON_CANCELLED), v1::REASON_STOPPED);
  EXPECT_EQ(reason_of(v1::OUTCOME_PARTIAL, v1::REASON_SERVICE_LOST), v1::REASON_STOPPED);
  EXPECT_EQ(reason_of(v1::OUTCOME_PARTIAL, v1::REASON_WINDOW_GONE), v1::REASON_WINDOW_GONE);
  EXPECT_EQ(reason_of(v1::OUTCOME_UNKNOWN, v1::REASON_SERVICE_LOST), v1::REASON_SERVICE_LOST);
  EXPECT_EQ(reason_of(v1::OUTCOME_COMPLETED, v1::REASON_UNSPECIFIED), v1::REASON_UNSPECIFIED);
}

}  // namespace
}  // namespace backseat

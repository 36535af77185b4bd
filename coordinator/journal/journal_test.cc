#include "coordinator/journal/journal.h"

#include <gtest/gtest.h>

#include "coordinator/journal/test_state.h"

namespace backseat {
namespace {

class JournalTest : public testing::Test {
 protected:
  static Intent IntentFor(const std::string& request_id, const std::string& observation_id = "") {
    Intent intent{.request_hmac = "hmac of " + request_id};
    intent.statement.set_caller("ada");
    intent.statement.set_request_id(request_id);
    intent.statement.set_observation_id(observation_id);
    return intent;
  }
  v1::ActionResult Conclude(const Intent& intent, v1::Outcome outcome) {
    v1::ActionResult result;
    result.set_outcome(outcome);
    EXPECT_EQ(journal().Conclude(intent, nullptr, result), absl::OkStatus());
    return result;
  }
  Journal& journal() { return *state_->journal; }

  TestState state_;
};

TEST_F(JournalTest, AResultComesBackAsItWasGivenAndOnlyToItsCaller) {
  const v1::ActionResult first = Conclude(IntentFor("one"), v1::OUTCOME_COMPLETED);
  state_.clock.Advance(std::chrono::hours(1));
  state_.Reopen();
  const StoredAction stored = journal().Replay("ada", "one").value().value();
  EXPECT_EQ(stored.result.SerializeAsString(), first.SerializeAsString());
  EXPECT_FALSE(journal().Replay("bob", "one").value());
}

TEST_F(JournalTest, EachReceiptNamesTheOneBeforeItAndTheClocksTime) {
  const v1::ActionResult first = Conclude(IntentFor("one"), v1::OUTCOME_COMPLETED);
  state_.clock.Advance(std::chrono::minutes(5));
  const v1::ActionResult second = Conclude(IntentFor("two"), v1::OUTCOME_REFUSED);
  const v1::ActionStatement statement = VerifyResult(second, state_.keys()).value();
  EXPECT_EQ(CheckFollows(statement, 1, ReceiptDigest(first.receipt())), absl::OkStatus());
  EXPECT_EQ(statement.end_time().seconds(), ToProto(state_.clock.WallNow()).seconds());
  EXPECT_EQ(AuditJournal(state_.folder, state_.keys()).value().actions, 2U);
}

TEST_F(JournalTest, ASpendWithoutAResultIsUnknownAfterACrashAndStaysSpent) {
  ASSERT_EQ(journal().Spend(IntentFor("one", "seen"), {}), absl::OkStatus());
  EXPECT_FALSE(journal().Spend(IntentFor("two", "seen"), {}).ok());
  state_.Reopen();
  EXPECT_EQ(journal().Replay("ada", "one").value().value().result.outcome(), v1::OUTCOME_UNKNOWN);
  EXPECT_EQ(journal().SpenderOf("ada", "seen").value().value().request_id(), "one");
}

TEST_F(JournalTest, OnlyAStoredRefusalGivesALeaseBack) {
  ASSERT_EQ(journal().Spend(IntentFor("one", "seen"), {}), absl::OkStatus());
  EXPECT_TRUE(journal().SpenderOf("ada", "seen").value());
  Conclude(IntentFor("one", "seen"), v1::OUTCOME_REFUSED);
  EXPECT_FALSE(journal().SpenderOf("ada", "seen").value());
  EXPECT_EQ(journal().Spend(IntentFor("two", "seen"), {}), absl::OkStatus());
}

TEST_F(JournalTest, AnotherRequestUnderAUsedIdIsNoRepeat) {
  Intent intent = IntentFor("one");
  Conclude(intent, v1::OUTCOME_COMPLETED);
  const StoredAction stored = journal().Replay("ada", "one").value().value();
  EXPECT_EQ(journal().CheckRepeat(intent, stored), absl::OkStatus());
  intent.request_hmac = "hmac of another";
  EXPECT_FALSE(journal().CheckRepeat(intent, stored).ok());
}

}  // namespace
}  // namespace backseat

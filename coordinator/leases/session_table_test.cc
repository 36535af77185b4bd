#include "coordinator/leases/session_table.h"

#include <gtest/gtest.h>

#include "common/base/error_reason.h"
#include "common/base/fake_clock.h"
#include "coordinator/ops/limits.h"

namespace backseat {
namespace {

using std::chrono::seconds;

class SessionTableTest : public testing::Test {
 protected:
  absl::StatusOr<v1::Session> Open() {
    v1::Session terms;
    *terms.mutable_idle_timeout() = ToProto(seconds(10));
    return sessions_.Open(caller_, terms, {});
  }

  void AddLease(const std::string& id, const std::string& session_id) {
    ObservationInfo info;
    info.id = id;
    info.caller = caller_.name();
    info.session_id = session_id;
    Lease lease;
    lease.info = std::make_shared<const ObservationInfo>(info);
    lease.expiry = clock_.Now() + seconds(1000);
    lease.hold_id = "hold of " + id;
    leases_.Add(lease);
  }

  void Pass(seconds time) {
    clock_.Advance(time);
    sessions_.Sweep();
  }

  FakeClock clock_;
  LeaseTable leases_{clock_};
  SessionTable sessions_{leases_, clock_};
  const Caller caller_{"agent", LocalRights()};
};

TEST_F(SessionTableTest, IdleTimeCountsFromTheEndOfTheLastCall) {
  const std::string id = Open()->id();
  AddLease("inside", id);
  AddLease("outside", "");
  {
    const absl::StatusOr<SessionUse> long_call = sessions_.Enter(caller_, id);
    Pass(seconds(60));
    EXPECT_FALSE(long_call->closed.cancelled());
  }
  Pass(seconds(9));
  EXPECT_TRUE(leases_.Sweep().empty());
  Pass(seconds(1));
  EXPECT_EQ(leases_.Sweep(), std::vector<std::string>{"hold of inside"});
  EXPECT_EQ(ReasonOf(sessions_.Enter(caller_, id).status()), "SESSION_NOT_FOUND");
}

TEST_F(SessionTableTest, ALeaseThatOpensAfterTheCloseEndsWithItsCall) {
  const std::string id = Open()->id();
  {
    const absl::StatusOr<SessionUse> call = sessions_.Enter(caller_, id);
    sessions_.Close(caller_.name(), id);
    EXPECT_TRUE(call->closed.cancelled());
    AddLease("late", id);
  }
  EXPECT_EQ(leases_.Sweep(), std::vector<std::string>{"hold of late"});
}

TEST_F(SessionTableTest, ACallerHasOnlySoManySessions) {
  std::string last;
  for (size_t i = 0; i < limits::kSessionsPerCaller; ++i) last = Open()->id();
  EXPECT_EQ(ReasonOf(Open().status()), "TOO_MANY_SESSIONS");
  sessions_.Close(caller_.name(), last);
  EXPECT_TRUE(Open().ok());
}

}  // namespace
}  // namespace backseat

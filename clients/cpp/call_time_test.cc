#include "clients/cpp/call_time.h"

#include "backseat/v1/desktop.pb.h"
#include "gtest/gtest.h"

namespace backseat::cli {
namespace {

using std::chrono::seconds;

TEST(WorkTimeTest, ALookAsksForNone) { EXPECT_EQ(WorkTime(v1::ObserveRequest()), seconds(0)); }

TEST(WorkTimeTest, AWaitGetsItsTimeout) {
  v1::WaitForRequest wait;
  EXPECT_EQ(WorkTime(wait), seconds(10));
  wait.mutable_timeout()->set_seconds(300);
  EXPECT_EQ(WorkTime(wait), seconds(300));
}

TEST(WorkTimeTest, ABatchGetsItsPausesItsTextAndItsSettling) {
  v1::ActRequest act;
  act.add_actions()->mutable_wait()->mutable_duration()->set_seconds(200);
  act.add_actions()->mutable_type_text()->set_text(std::string(100'000, 'x'));
  act.mutable_refresh()->mutable_max_wait()->set_seconds(60);
  EXPECT_EQ(WorkTime(act), seconds(200 + 1000 + 3 + 60));
}

TEST(WorkTimeTest, NumbersThatTheServerWillTurnDownDoNotOverflow) {
  v1::ActRequest act;
  act.add_actions()->mutable_wait()->mutable_duration()->set_seconds(-1000);
  EXPECT_GT(WorkTime(act), seconds(0));
  for (int i = 0; i < 256; ++i) act.add_actions()->mutable_click()->set_count(UINT32_MAX);
  EXPECT_EQ(WorkTime(act), std::chrono::days(7));
}

}  // namespace
}  // namespace backseat::cli

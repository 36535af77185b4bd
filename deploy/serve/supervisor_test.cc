#include "deploy/serve/supervisor.h"

#include "gtest/gtest.h"

namespace backseat::cli {
namespace {

using std::chrono::milliseconds;

TEST(BackoffTest, TheWaitDoublesUpToItsLimit) {
  Backoff backoff;
  for (const int expected : {50, 100, 200, 400, 800, 1600, 3200, 5000, 5000}) {
    EXPECT_EQ(backoff.AfterRunOf(milliseconds(1)), milliseconds(expected));
  }
}

TEST(BackoffTest, ALongRunForgivesEarlierDeaths) {
  Backoff backoff;
  for (int i = 0; i < 100; ++i) backoff.AfterRunOf(milliseconds(1));
  EXPECT_EQ(backoff.AfterRunOf(std::chrono::minutes(1)), Backoff::kShortest);
  EXPECT_EQ(backoff.deaths_in_a_row(), 1);
}

}  // namespace
}  // namespace backseat::cli

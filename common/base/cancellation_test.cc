#include "common/base/cancellation.h"

#include <atomic>
#include <future>

#include "gtest/gtest.h"

namespace backseat {
namespace {

TEST(CancellationTest, AnyOneCauseWakesASleepAndLeavesTheOthersAlone) {
  const Cancellation first;
  const Cancellation second;
  const Cancellation any = Cancellation::AnyOf({first, second});
  auto slept = std::async(std::launch::async, [&] { return any.Sleep(std::chrono::hours(1)); });
  second.Cancel();
  EXPECT_TRUE(any.cancelled());
  EXPECT_FALSE(slept.get());
  EXPECT_FALSE(first.cancelled());
  EXPECT_TRUE(Cancellation::AnyOf({second}).cancelled());
}

TEST(CancellationTest, AWakeIsCalledOnceAndNotAfterItsRegistrationHasGone) {
  const Cancellation cancellation;
  int calls = 0;
  static_cast<void>(cancellation.OnCancel([&] { calls += 10; }));
  const auto kept = cancellation.OnCancel([&] { ++calls; });
  cancellation.Cancel();
  cancellation.Cancel();
  EXPECT_EQ(calls, 1);
}

TEST(CancellationTest, AConditionIsAskedForAsLongAsAnythingDependsOnIt) {
  const auto asked = std::make_shared<std::atomic<int>>(0);
  {
    const Cancellation any = Cancellation::AnyOf(
        {Cancellation::When([asked] { return ++*asked == 3; }, std::chrono::milliseconds(1))});
    EXPECT_FALSE(any.Sleep(std::chrono::hours(1)));
  }
  EXPECT_EQ(*asked, 3);
  EXPECT_EQ(asked.use_count(), 1);
}

}  // namespace
}  // namespace backseat

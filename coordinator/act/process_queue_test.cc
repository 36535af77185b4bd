#include "coordinator/act/process_queue.h"

#include <future>

#include "gtest/gtest.h"

namespace backseat {
namespace {

Cancellation Impatient() {
  Cancellation cancellation;
  cancellation.Cancel();
  return cancellation;
}

TEST(ProcessQueueTest, ProcessesRunSideBySideButEachTakesOneActionAtATime) {
  ProcessQueue queue;
  const ProcessQueue::Turn running(queue, 1, Impatient());
  EXPECT_TRUE(running.taken());
  EXPECT_TRUE(ProcessQueue::Turn(queue, 2, Impatient()).taken());
  EXPECT_FALSE(ProcessQueue::Turn(queue, 1, Impatient()).taken());
  EXPECT_FALSE(ProcessQueue::Turn(queue, std::nullopt, Impatient()).taken());
}

TEST(ProcessQueueTest, ADisplayThatWaitsIsNotOvertaken) {
  ProcessQueue queue;
  std::optional<ProcessQueue::Turn> running(std::in_place, queue, 1, Impatient());
  auto display = std::async(std::launch::async,
                            [&] { return ProcessQueue::Turn(queue, std::nullopt, {}).taken(); });
  // Until the display has come.
  while (ProcessQueue::Turn(queue, 2, Impatient()).taken()) std::this_thread::yield();
  running.reset();
  EXPECT_TRUE(display.get());
}

}  // namespace
}  // namespace backseat

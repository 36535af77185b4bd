#include "coordinator/act/turns.h"

#include <future>

#include "gtest/gtest.h"

namespace backseat {
namespace {

bool Impatient() { return true; }

TEST(TurnsTest, ProcessesRunSideBySideButEachTakesOneActionAtATime) {
  Turns turns;
  const Turns::Turn running(turns, 1, Impatient);
  EXPECT_TRUE(running.taken());
  EXPECT_TRUE(Turns::Turn(turns, 2, Impatient).taken());
  EXPECT_FALSE(Turns::Turn(turns, 1, Impatient).taken());
  EXPECT_FALSE(Turns::Turn(turns, std::nullopt, Impatient).taken());
}

TEST(TurnsTest, ADisplayThatWaitsIsNotOvertaken) {
  Turns turns;
  std::optional<Turns::Turn> running(std::in_place, turns, 1, Impatient);
  std::promise<void> waiting;
  std::once_flag once;
  auto display = std::async(std::launch::async, [&] {
    return Turns::Turn(turns, std::nullopt,
                       [&] {
                         std::call_once(once, [&] { waiting.set_value(); });
                         return false;
                       })
        .taken();
  });
  waiting.get_future().wait();
  EXPECT_FALSE(Turns::Turn(turns, 2, Impatient).taken());
  running.reset();
  EXPECT_TRUE(display.get());
}

}  // namespace
}  // namespace backseat

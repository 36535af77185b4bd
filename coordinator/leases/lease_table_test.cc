#include "coordinator/leases/lease_table.h"

#include <atomic>
#include <random>
#include <thread>

#include "common/base/fake_clock.h"
#include "gmock/gmock.h"

namespace backseat {
namespace {

using std::chrono::seconds;
using testing::ElementsAre;
using testing::IsEmpty;

constexpr uint64_t kDisplay = 0;

class LeaseTableTest : public testing::Test {
 protected:
  Lease Begin(uint64_t window, const std::string& caller = "a") {
    auto info = std::make_shared<ObservationInfo>();
    info->id = std::to_string(++count_);
    info->caller = caller;
    if (window == kDisplay) info->target.mutable_display();
    if (window != kDisplay) info->target.mutable_window()->set_id(window);
    Lease lease;
    lease.info = info;
    lease.tick = table_.Tick();
    lease.expiry = clock_.Now() + seconds(10);
    return lease;
  }
  std::string Finish(const Lease& lease) {
    table_.Add(lease);
    return lease.info->id;
  }
  std::string Open(uint64_t window, const std::string& hold = "") {
    Lease lease = Begin(window);
    lease.hold_id = hold;
    return Finish(lease);
  }
  LeaseState State(const std::string& id, const std::string& caller = "a") {
    return table_.Find(caller, id).value().state;
  }
  bool Claim(const std::string& id) {
    return table_.Claim("a", id).value().state == LeaseState::kOpen;
  }
  void Spend(const std::string& id, v1::Delivery delivery = v1::DELIVERY_BACKGROUND) {
    ASSERT_TRUE(Claim(id));
    table_.Spend(id, delivery);
  }

  FakeClock clock_;
  LeaseTable table_{clock_};
  int count_ = 0;
};

TEST_F(LeaseTableTest, OfManyRacingClaimsOneWins) {
  const std::string id = Open(1);
  std::atomic<int> winners = 0;
  std::vector<std::thread> racers(16);
  for (std::thread& racer : racers) racer = std::thread([&] { winners += Claim(id) ? 1 : 0; });
  for (std::thread& racer : racers) racer.join();
  EXPECT_EQ(winners, 1);
}

TEST_F(LeaseTableTest, AnotherCallerCanNeitherFindNorReleaseALease) {
  const std::string id = Open(1);
  EXPECT_FALSE(table_.Claim("b", id));
  table_.Release("b", id);
  EXPECT_EQ(State(id), LeaseState::kOpen);
}

TEST_F(LeaseTableTest, ADispatchSupersedesByItsTargetAndDelivery) {
  const std::string same = Open(1);
  const std::string other = Open(2);
  const std::string display = Open(kDisplay);
  Spend(Open(1));
  EXPECT_EQ(State(same), LeaseState::kSuperseded);
  EXPECT_EQ(State(display), LeaseState::kOpen);
  Spend(Open(1), v1::DELIVERY_FOREGROUND);
  EXPECT_EQ(State(display), LeaseState::kSuperseded);
  EXPECT_EQ(State(other), LeaseState::kOpen);
  Spend(Open(kDisplay), v1::DELIVERY_FOREGROUND);
  EXPECT_EQ(State(other), LeaseState::kSuperseded);
}

TEST_F(LeaseTableTest, AnObservationThatBeganBeforeADispatchEndedIsSuperseded) {
  const Lease slow = Begin(1);
  Spend(Open(1));
  EXPECT_EQ(State(Finish(slow)), LeaseState::kSuperseded);
  EXPECT_EQ(State(Open(1)), LeaseState::kOpen);
}

TEST_F(LeaseTableTest, TheSixtyFifthLeaseEndsTheCallersOwnOldest) {
  const std::string theirs = Finish(Begin(1, "b"));
  const std::string oldest = Open(1);
  const std::string second = Open(1);
  for (int i = 0; i < 62; ++i) Open(1);
  EXPECT_EQ(State(oldest), LeaseState::kOpen);
  Open(1);
  EXPECT_EQ(State(oldest), LeaseState::kEvicted);
  EXPECT_EQ(State(second), LeaseState::kOpen);
  EXPECT_EQ(State(theirs, "b"), LeaseState::kOpen);
}

TEST_F(LeaseTableTest, AHoldIsAbandonedOnceWhenItsLeaseEndsButNotWhileAnActionHasIt) {
  const std::string id = Open(1, "held");
  ASSERT_TRUE(Claim(id));
  clock_.Advance(seconds(10));
  EXPECT_THAT(table_.Sweep(), IsEmpty());
  table_.GiveBack(id);
  EXPECT_THAT(table_.Sweep(), ElementsAre("held"));
  EXPECT_THAT(table_.Sweep(), IsEmpty());
}

TEST_F(LeaseTableTest, SpendingPassesOnItsOwnHoldAndAbandonsThatOfAnotherChain) {
  Open(1, "mine");
  Open(1, "theirs");
  Spend(Open(1, "mine"));
  EXPECT_THAT(table_.Sweep(), ElementsAre("theirs"));
}

TEST_F(LeaseTableTest, AfterAStaleRefusalTheHoldLastsAsLongAsTheFreshLease) {
  const std::string stale = Open(1, "held");
  const std::string fresh = Open(1, "held");
  table_.Release("a", stale);
  EXPECT_THAT(table_.Sweep(), IsEmpty());
  table_.Release("a", fresh);
  EXPECT_THAT(table_.Sweep(), ElementsAre("held"));
}

TEST_F(LeaseTableTest, UnderRandomUseNoLeaseIsSpentTwiceOrAfterItHasEnded) {
  struct Model {
    std::string id;
    uint64_t window;
    Instant expiry;
    bool ended = false;
  };
  std::mt19937 random(3);
  std::vector<Model> leases;
  int spends = 0;
  for (int step = 0; step < 5000; ++step) {
    const uint64_t window = 1 + (random() % 5);
    leases.push_back({Open(window), window, clock_.Now() + seconds(10)});
    Model& some = leases[leases.size() - 1 - (random() % std::min<size_t>(leases.size(), 20))];
    clock_.Advance(std::chrono::milliseconds(200 + (random() % 1000)));
    const bool open = !some.ended && clock_.Now() < some.expiry;
    ASSERT_EQ(Claim(some.id), open) << "step " << step;
    if (!open) continue;
    const auto fate = random() % 3;
    if (fate == 0) {
      table_.Spend(some.id, v1::DELIVERY_BACKGROUND);
      ++spends;
      for (Model& one : leases) one.ended |= one.window == some.window;
      continue;
    }
    some.ended = fate == 1;
    if (some.ended) table_.Release("a", some.id);
    table_.GiveBack(some.id);
  }
  EXPECT_GT(spends, 300);
}

}  // namespace
}  // namespace backseat

#include "capture-service/service/capturer.h"

#include <deque>

#include "capture-service/image/test_frames.h"
#include "common/base/fake_clock.h"
#include "gtest/gtest.h"

namespace backseat::capture {
namespace {

using std::chrono::milliseconds;

constexpr PixelRect kLabel{40, 40, 30, 10};

// A window that paints by a script, in a time that passes only while somebody waits.
class ScriptedWindow final : public WindowSource, public FrameSource, public ChangeSignal {
 public:
  void PaintAt(int ms, const PixelRect& area, uint32_t color) {
    script_.push_back({start_ + milliseconds(ms), area, color});
  }
  int64_t elapsed_ms() const { return (clock.Now() - start_) / milliseconds(1); }

  absl::StatusOr<ipc::v1::DesktopFacts> ReadFacts() override { return ipc::v1::DesktopFacts(); }
  absl::StatusOr<Frame> Read(const ipc::v1::Target&, When) override {
    ++reads;
    for (; !script_.empty() && script_.front().when <= clock.Now(); script_.pop_front()) {
      frame.layers.front().pixels.Fill(script_.front().area, script_.front().color);
    }
    return frame;
  }
  absl::StatusOr<Pixels> Sample(SurfaceId, const PixelRect& area) override {
    return frame.layers.front().pixels.Crop(area);
  }
  uint64_t Bookmark() override { return 0; }
  PixelRect PaintedSince(SurfaceId, uint64_t) override { return {}; }
  bool Await(std::span<const SurfaceId>, uint64_t, Instant earliest, Instant deadline,
             const Cancellation& cancellation) override {
    if (cancellation.cancelled()) return false;
    const bool paints = !script_.empty() && script_.front().when <= deadline;
    const Instant next = paints ? std::max(earliest, script_.front().when) : deadline;
    clock.Advance(std::min(next, deadline) - clock.Now());
    return paints;
  }

  FakeClock clock;
  Frame frame = PlainFrame({0, 0, 200, 100});
  int reads = 0;

 private:
  struct Stroke {
    Instant when;
    PixelRect area;
    uint32_t color;
  };

  Instant start_ = clock.Now();
  std::deque<Stroke> script_;
};

class SettleTest : public ::testing::Test {
 protected:
  SettleTest() {
    request_.set_reference(capturer_.Guard({})->reference());
    *request_.mutable_change_wait() = ToProto(milliseconds(200));
    *request_.mutable_quiet() = ToProto(milliseconds(35));
    *request_.mutable_max_wait() = ToProto(milliseconds(1000));
  }

  void ExpectEnd(bool changed, bool settled, int at_ms) {
    const ipc::v1::SettleResponse response = *capturer_.Settle(request_, {});
    EXPECT_EQ(response.changed(), changed);
    EXPECT_EQ(response.settled(), settled);
    EXPECT_EQ(window_.elapsed_ms(), at_ms);
  }

  ScriptedWindow window_;
  MotionHistory history_{window_.clock};
  Capturer capturer_{window_.clock, window_, window_, window_, history_};
  ipc::v1::SettleRequest request_;
};

TEST_F(SettleTest, AChangeBeforeTheCallCostsOnlyTheQuiet) {
  window_.PaintAt(0, kLabel, kBlack);
  ExpectEnd(true, true, 35);
}

TEST_F(SettleTest, TheQuietCountsFromTheLastChange) {
  window_.PaintAt(150, kLabel, kBlack);
  window_.PaintAt(180, kLabel, 0xff00ff00);
  ExpectEnd(true, true, 215);
}

TEST_F(SettleTest, AStillWindowIsReadOnceAndGivenUpOnAfterTheChangeWait) {
  window_.reads = 0;
  ExpectEnd(false, true, 200);
  EXPECT_EQ(window_.reads, 1);
}

TEST_F(SettleTest, ACaretAndRepaintsOfTheSamePixelsAreNoChange) {
  for (int ms = 0; ms < 1000; ms += 20) {
    window_.PaintAt(ms, kLabel, kWhite);
    window_.PaintAt(ms, {100, 20, 1, 16}, ms % 40 == 0 ? kBlack : kWhite);
  }
  ExpectEnd(false, true, 200);
}

TEST_F(SettleTest, AFlashDoesNotEndTheWaitForTheRealChange) {
  window_.PaintAt(10, kLabel, kBlack);
  window_.PaintAt(20, kLabel, kWhite);
  window_.PaintAt(120, kLabel, 0xff00ff00);
  ExpectEnd(true, true, 155);
}

TEST_F(SettleTest, AWindowThatKeepsChangingEndsUnsettledAtTheLimit) {
  for (int ms = 0; ms < 2000; ms += 20) window_.PaintAt(ms, kLabel, ms);
  ExpectEnd(true, false, 1000);
}

TEST_F(SettleTest, TheMinimumWaitHolds) {
  *request_.mutable_min_wait() = ToProto(milliseconds(500));
  window_.PaintAt(0, kLabel, kBlack);
  ExpectEnd(true, true, 500);
}

TEST_F(SettleTest, ANewWindowOfTheAppIsAChange) {
  window_.frame.app_windows.push_back(7);
  ExpectEnd(true, true, 35);
}

TEST_F(SettleTest, ALongWaitEndsWhenItIsCancelled) {
  *request_.mutable_change_wait() = *request_.mutable_max_wait() = ToProto(std::chrono::hours(1));
  const Cancellation cancellation;
  cancellation.Cancel();
  const auto result = capturer_.Settle(request_, cancellation);
  EXPECT_TRUE(absl::IsCancelled(result.status()));
  EXPECT_EQ(window_.elapsed_ms(), 0);
}

}  // namespace
}  // namespace backseat::capture

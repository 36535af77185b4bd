#include <functional>
#include <utility>

#include "capture-service/image/test_frames.h"
#include "capture-service/image/test_png.h"
#include "capture-service/service/capturer.h"
#include "common/base/fake_clock.h"
#include "gtest/gtest.h"

namespace backseat::capture {
namespace {

constexpr PixelRect kWhole{0, 0, 700, 500};
constexpr PixelRect kLabel{70, 70, 30, 10};
constexpr PixelRect kFarCorner{650, 450, 20, 20};

// A window that reports its painting, on a platform that vouches for that.
class ReportingWindow final : public WindowSource, public FrameSource {
 public:
  void Paint(const PixelRect& area, uint32_t color) {
    layer.pixels.Fill(area, color);
    feed.OnPainted(layer.surface, kWhole, area.Intersection(kWhole));
  }

  absl::StatusOr<ipc::v1::DesktopFacts> ReadFacts() override { return desktop; }
  absl::StatusOr<Frame> Read(const ipc::v1::Target&, When) override {
    ++reads;
    Frame frame;
    frame.layers = {layer};
    frame.layers.front().pixels = layer.pixels.Clone();
    return frame;
  }
  std::optional<uint64_t> CatchUp() override { return layout; }
  absl::StatusOr<Pixels> Sample(SurfaceId, const PixelRect& area) override {
    if (before_sample) std::exchange(before_sample, nullptr)();
    return layer.pixels.Crop(area).Clone();
  }

  ChangeFeed feed;
  ipc::v1::DesktopFacts desktop;
  Layer layer = PlainLayer(1, kWhole);
  uint64_t layout = 0;
  int reads = 0;
  std::function<void()> before_sample;
};

class LastLookTest : public ::testing::Test {
 protected:
  LastLookTest() {
    request_.mutable_target()->mutable_window()->set_id(1);
    window_.layer.as_sampled = true;
  }

  // How many whole reads it took to give what a service that has just started gives.
  int ReadsForATruePicture() {
    window_.reads = 0;
    const ipc::v1::CaptureResponse got = *capturer_.Capture(request_);
    const int reads = window_.reads;
    const ipc::v1::CaptureResponse fresh =
        *Capturer(clock_, window_, window_, window_.feed, history_).Capture(request_);
    EXPECT_TRUE(Shows(got.image(), Decode(fresh.image())));
    EXPECT_TRUE(got.reference() == fresh.reference());
    return reads;
  }

  FakeClock clock_;
  ReportingWindow window_;
  MotionHistory history_{clock_};
  Capturer capturer_{clock_, window_, window_, window_.feed, history_};
  ipc::v1::CaptureRequest request_;
};

TEST_F(LastLookTest, OnlyWhatWasDrawnIsReadAgain) {
  EXPECT_EQ(ReadsForATruePicture(), 1);
  EXPECT_EQ(ReadsForATruePicture(), 0);
  window_.Paint(kLabel, kBlack);
  EXPECT_EQ(ReadsForATruePicture(), 0);
  request_.mutable_image()->set_max_edge(300);
  EXPECT_EQ(ReadsForATruePicture(), 0);
  ++window_.layout;
  EXPECT_EQ(ReadsForATruePicture(), 1);
}

TEST_F(LastLookTest, AWindowWithForeignPartsIsReadWhole) {
  window_.layer.as_sampled = false;
  ReadsForATruePicture();
  window_.Paint(kLabel, kBlack);
  EXPECT_EQ(ReadsForATruePicture(), 1);
}

TEST_F(LastLookTest, APatchIsDroppedAfterDrawingElsewhereOrAMoveDuringItsRead) {
  ReadsForATruePicture();
  window_.Paint(kLabel, kBlack);
  window_.before_sample = [&] { window_.Paint(kFarCorner, kBlack); };
  EXPECT_EQ(ReadsForATruePicture(), 1);
  window_.Paint(kLabel, kWhite);
  window_.before_sample = [&] { ++window_.layout; };
  EXPECT_EQ(ReadsForATruePicture(), 1);
}

TEST_F(LastLookTest, DrawingIsNotForgottenBehindManyLaterReports) {
  ReadsForATruePicture();
  window_.Paint({200, 70, 5, 5}, kBlack);
  for (uint32_t color = 0; color < 1000; ++color) window_.Paint(kLabel, color);
  EXPECT_EQ(ReadsForATruePicture(), 0);
}

TEST_F(LastLookTest, AnImageIsLeftOutOnlyForTheCallerThatHasIt) {
  request_.set_known_image_tag(capturer_.Capture(request_)->image_tag());
  EXPECT_TRUE(capturer_.Capture(request_)->image().data().empty());
  window_.Paint(kLabel, kBlack);
  EXPECT_FALSE(capturer_.Capture(request_)->image().data().empty());
  EXPECT_FALSE(capturer_.Capture(request_)->image().data().empty());
}

TEST_F(LastLookTest, ACallBringsTheFactsOnlyIfTheCallersNoLongerHold) {
  ipc::v1::GuardRequest guard;
  request_.set_known_facts(capturer_.ReadFacts()->facts().digest());
  guard.set_known_facts(request_.known_facts());
  guard.set_omit_reference(true);
  EXPECT_FALSE(capturer_.Capture(request_)->has_facts());
  ++window_.layout;
  EXPECT_FALSE(capturer_.Guard(guard)->has_facts());
  window_.desktop.add_windows()->mutable_window()->set_title("New");
  ++window_.layout;
  EXPECT_EQ(capturer_.Capture(request_)->facts().windows_size(), 1);
  EXPECT_EQ(capturer_.Guard(guard)->facts().windows_size(), 1);
}

TEST_F(LastLookTest, NoMixOfDrawingGuardsAndCapturesGivesAStalePicture) {
  std::mt19937 random(1);
  ipc::v1::GuardRequest guard;
  *guard.mutable_target() = request_.target();
  int reads = 0;
  for (int round = 0; round < 100; ++round) {
    for (int strokes = Between(0, 2, random); strokes > 0; --strokes) {
      window_.Paint({Between(0, 699, random), Between(0, 499, random), Between(1, 150, random),
                     Between(1, 150, random)},
                    random());
      if (Between(0, 3, random) == 0) {
        ASSERT_TRUE(capturer_.Guard(guard).ok());
      }
    }
    reads += ReadsForATruePicture();
  }
  EXPECT_LT(reads, 30);
}

}  // namespace
}  // namespace backseat::capture

#include "capture-service/stream/streamer.h"

#include <cstring>

#include "capture-service/image/test_frames.h"
#include "common/base/fake_clock.h"
#include "gtest/gtest.h"

namespace backseat::capture {
namespace {

class StreamerTest : public testing::Test, public FrameSource {
 protected:
  absl::StatusOr<Frame> Read(const ipc::v1::Target& /*target*/, When /*when*/) override {
    ++reads_;
    Frame copy = frame_;
    copy.layers.front().pixels = pixels().Clone();
    return copy;
  }
  absl::StatusOr<Pixels> Sample(SurfaceId /*surface*/, const PixelRect& /*area*/) override {
    return absl::UnimplementedError("");
  }

  const Pixels& pixels() const { return frame_.layers.front().pixels; }
  void Painted() {
    clock_.Advance(std::chrono::milliseconds(1));
    feed_.OnPainted(frame_.layers.front().surface, pixels().rect(), pixels().rect());
  }

  static ipc::v1::NextFrameRequest Asking(v1::FrameFormat format) {
    ipc::v1::NextFrameRequest request;
    request.mutable_encoding()->set_format(format);
    return request;
  }
  ipc::v1::NextFrameResponse Next(ipc::v1::NextFrameRequest& request) {
    ipc::v1::NextFrameResponse response = *streamer_.NextFrame(request, {});
    if (response.has_frame()) request.set_after(response.version());
    return response;
  }

  FakeClock clock_;
  ChangeFeed feed_;
  Frame frame_ = PlainFrame({0, 0, 501, 333});
  int reads_ = 0;
  Streamer streamer_{clock_, *this, feed_};
  std::mt19937 random_{5};  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same on every run.
};

TEST_F(StreamerTest, EveryFormatAndSizeSharesOneReadForEachChange) {
  std::vector requests = {Asking(v1::FRAME_FORMAT_PNG), Asking(v1::FRAME_FORMAT_JPEG),
                          Asking(v1::FRAME_FORMAT_JPEG)};
  requests.back().mutable_encoding()->set_max_edge(100);
  for (int round = 1; round <= 3; ++round) {
    for (auto& request : requests) EXPECT_TRUE(Next(request).has_frame());
    for (auto& request : requests) EXPECT_FALSE(Next(request).has_frame());
    EXPECT_EQ(reads_, round);
    pixels().Fill({0, 0, 50, 50}, round * 0x404040);
    Painted();
  }
}

TEST_F(StreamerTest, DisplaysWithDifferentFiltersShareNothing) {
  auto all = Asking(v1::FRAME_FORMAT_RAW);
  all.mutable_target()->mutable_display();
  auto none = all;
  none.mutable_target()->mutable_apps();
  auto some = all;
  some.mutable_target()->mutable_apps()->add_allow("editor");
  for (auto* request : {&all, &none, &some}) Next(*request);
  EXPECT_EQ(reads_, 3);
}

TEST_F(StreamerTest, AWindowThatWasMergedIntoADisplayRenewsItsPicture) {
  frame_.merged = {{SurfaceId::Kind::kWindow, 9}};
  auto request = Asking(v1::FRAME_FORMAT_RAW);
  Next(request);
  feed_.OnPainted({SurfaceId::Kind::kWindow, 8}, pixels().rect(), pixels().rect());
  Next(request);
  EXPECT_EQ(reads_, 1);
  feed_.OnPainted(frame_.merged.front(), pixels().rect(), pixels().rect());
  Next(request);
  EXPECT_EQ(reads_, 2);
}

TEST_F(StreamerTest, PatchesRebuildThePictureHoweverFarBehindAViewerIs) {
  struct Viewer {
    ipc::v1::NextFrameRequest request = Asking(v1::FRAME_FORMAT_RAW);
    Pixels seen;
  };
  std::vector<Viewer> viewers(4);
  for (int step = 0; step < 300; ++step) {
    if (Between(0, 40, random_) == 0) {
      frame_ = PlainFrame({0, 0, Between(1, 600, random_), Between(1, 400, random_)});
    }
    for (int strokes = Between(0, 12, random_); strokes > 0; --strokes) {
      pixels().Fill({Between(0, 600, random_), Between(0, 400, random_), Between(1, 40, random_),
                     Between(1, 40, random_)},
                    random_());
    }
    Painted();
    for (int i = 0; i < std::ssize(viewers); ++i) {
      if (Between(0, i * i, random_) != 0) continue;
      auto& [request, seen] = viewers[i];
      request.set_changes_only(true);
      const v1::Frame frame = Next(request).frame();
      const PixelRect size{0, 0, static_cast<int>(frame.width()), static_cast<int>(frame.height())};
      if (!size.empty() && size != seen.rect()) seen = Pixels::Allocate(size.width, size.height);
      ASSERT_LE(frame.patches().size(), TileAges::kMostRects);
      for (const v1::Patch& patch : frame.patches()) {
        const size_t row_bytes = size_t{patch.width()} * 4;
        for (size_t y = 0; y < patch.height(); ++y) {
          std::memcpy(seen.Row(static_cast<int>(patch.y() + y)) + patch.x(),
                      &patch.data()[y * row_bytes], row_bytes);
        }
      }
      ASSERT_EQ(seen.rect(), pixels().rect());
      ASSERT_EQ(std::memcmp(seen.bytes(), pixels().bytes(),
                            static_cast<size_t>(seen.stride_bytes()) * seen.height()),
                0);
    }
  }
}

TEST_F(StreamerTest, APictureShrinksToFitAndGrowsBackWhenItCan) {
  auto request = Asking(v1::FRAME_FORMAT_PNG);
  request.mutable_encoding()->set_max_bytes(50'000);
  FillWithNoise(pixels(), random_);
  const v1::Frame noisy = Next(request).frame();
  EXPECT_LE(noisy.ByteSizeLong(), 50'000);
  EXPECT_LT(noisy.width(), 200);
  uint32_t width = 0;
  for (uint32_t colour = 0; colour < 10; ++colour) {
    pixels().Fill(pixels().rect(), colour);
    Painted();
    width = Next(request).frame().width();
  }
  EXPECT_EQ(width, 501);
}

TEST_F(StreamerTest, APictureIsKeptThroughItsViewersPauseAndNoLonger) {
  auto request = Asking(v1::FRAME_FORMAT_RAW);
  *request.mutable_interval() = ToProto(std::chrono::seconds(10));
  Next(request);
  for (const int seconds : {10, 20}) {
    clock_.Advance(std::chrono::seconds(seconds));
    streamer_.Sweep();
    EXPECT_EQ(Next(request).has_frame(), seconds == 20);
  }
}

}  // namespace
}  // namespace backseat::capture

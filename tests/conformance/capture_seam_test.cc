#include <algorithm>
#include <cmath>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/conformance/seams.h"
#include "tests/conformance/test_window.h"

namespace backseat::conformance {
namespace {

using capture::Frame;
using capture::Layer;
using capture::PixelRect;
using When = capture::FrameSource::When;

// A color may have passed through a display's profile and back.
bool IsAllOf(const capture::Pixels& pixels, uint32_t color) {
  const auto matches = [&](uint32_t pixel) {
    return std::ranges::all_of(std::array{0, 8, 16}, [&](int shift) {
      return std::abs(static_cast<int>((pixel >> shift) & 0xff) -
                      static_cast<int>((color >> shift) & 0xff)) <= 4;
    });
  };
  for (int y = 0; y < pixels.height(); ++y) {
    if (!std::all_of(pixels.Row(y), pixels.Row(y) + pixels.width(), matches)) return false;
  }
  return !pixels.rect().empty();
}

class CaptureSeamTest : public ::testing::Test {
 protected:
  static constexpr Box kBounds{120, 140, 320, 200};
  static constexpr uint32_t kOrange = 0xd07020;
  static constexpr uint32_t kTeal = 0x309090;
  static constexpr uint32_t kPlum = 0x803080;

  // `area` is on the desktop.
  bool Shows(const Frame& frame, const Layer& layer, const Box& area, uint32_t color) const {
    const PixelRect pixels = capture::PixelsUnder(window_.At(area), layer.bounds, frame.scale);
    return layer.pixels.rect().Covers(pixels) && IsAllOf(layer.pixels.Crop(pixels), color);
  }

  absl::StatusOr<Frame> Read() { return seam_.Read(window_.target(), When::kNow); }

  // The first frame that `wanted` accepts. Until then, only ABORTED may go wrong.
  Frame AwaitFrame(const ipc::v1::Target& target, const std::function<bool(const Frame&)>& wanted) {
    absl::StatusOr<Frame> frame;
    const bool came = Eventually([&] {
      frame = seam_.Read(target, When::kOnceDrawn);
      return frame.ok() ? wanted(*frame) : !absl::IsAborted(frame.status());
    });
    if (!came || !frame.ok())
      throw std::runtime_error("no such frame: " + frame.status().ToString());
    return *frame;
  }

  Frame AwaitColor(const Box& area, uint32_t color) {
    return AwaitFrame(window_.target(), [&](const Frame& frame) {
      return Shows(frame, frame.layers.front(), area, color);
    });
  }

  // As settling does: it reads again only when it is told that something may have changed.
  bool IsReported(const std::function<void()>& change,
                  const std::function<bool(const absl::StatusOr<Frame>&)>& seen) {
    const std::array surfaces{AwaitColor(kBounds, kOrange).layers.front().surface};
    capture::ChangeFeed& changes = TheSeams().changes;
    // What the window's opening set off is over first, or that would pass for the report.
    uint64_t bookmark = 0;
    Eventually([&] {
      bookmark = changes.Bookmark();
      return !changes.Await(surfaces, bookmark, {},
                            SystemClock().Now() + std::chrono::milliseconds(150), {});
    });
    change();
    const Instant deadline = SystemClock().Now() + kWaitLimit;
    while (SystemClock().Now() < deadline && changes.Await(surfaces, bookmark, {}, deadline, {})) {
      bookmark = changes.Bookmark();
      if (seen(Read())) return true;
    }
    return false;
  }

  capture::Backend& seam_ = TheSeams().capture;
  TestWindow window_{kBounds, kOrange};
};

TEST_F(CaptureSeamTest, TheListGivesAWindowsFactsAndPutsTheMainDisplayFirst) {
  const ipc::v1::DesktopFacts desktop = seam_.ReadFacts().value();
  ASSERT_GT(desktop.displays_size(), 0);
  EXPECT_TRUE(desktop.displays(0).main());
  EXPECT_GE(desktop.displays(0).scale(), 1);
  const ipc::v1::WindowFacts facts = ListedFacts(window_.id()).value_or(ipc::v1::WindowFacts());
  EXPECT_EQ(facts.window().pid(), window_.pid());
  EXPECT_NE(facts.window().process_generation(), 0U);
  EXPECT_EQ(facts.window().title(), kCanvasTitle);
  EXPECT_EQ(facts.window().owner_id(), 0U);
  EXPECT_FALSE(facts.window().modal());
  EXPECT_EQ(facts.layer(), 0);
  EXPECT_EQ(facts.alpha(), 1);
  EXPECT_TRUE(facts.shareable());
  EXPECT_FALSE(facts.ours());
  EXPECT_EQ(facts.display_id(), Has(v1::CAPABILITY_WINDOW_PLACES) ? desktop.displays(0).id() : 0);
}

TEST_F(CaptureSeamTest, TheListRunsFromFrontToBack) {
  const TestWindow cover(kBounds, kTeal);
  EXPECT_TRUE(Eventually([&] {
    const ipc::v1::DesktopFacts desktop = seam_.ReadFacts().value();
    const auto place = [&](uint64_t id) {
      return std::ranges::find(desktop.windows(), id,
                               [](const auto& facts) { return facts.window().id(); });
    };
    return place(cover.id()) < place(window_.id());
  }));
}

TEST_F(CaptureSeamTest, AFrameIsTheWindowsBoundsAtItsDisplaysScaleToThePixel) {
  window_.Paint({30, 20, 50, 40}, kTeal);
  const Frame frame = AwaitColor({150, 160, 50, 40}, kTeal);
  const v1::Display display = seam_.ReadFacts().value().displays(0);
  EXPECT_EQ(frame.scale, display.scale());
  EXPECT_EQ(frame.display_id, Has(v1::CAPABILITY_WINDOW_PLACES) ? display.id() : 0);
  EXPECT_EQ(frame.target.window().id(), window_.id());
  EXPECT_THAT(frame.app_windows, ::testing::ElementsAre(window_.id()));
  ASSERT_EQ(frame.layers.size(), 1U);
  const Layer& layer = frame.layers.front();
  EXPECT_EQ(layer.bounds, window_.At(kBounds));
  EXPECT_EQ(layer.pixels.rect(), capture::PixelsUnder(layer.bounds, layer.bounds, frame.scale));
  for (const Box& around :
       {Box{120, 140, 320, 20}, {120, 140, 30, 200}, {200, 140, 240, 200}, {120, 200, 320, 140}}) {
    EXPECT_TRUE(Shows(frame, layer, around, kOrange)) << around.x << "," << around.y;
  }
}

TEST_F(CaptureSeamTest, ACoveredWindowGivesItsOwnPixelsAndItsDisplayTheCovers) {
  constexpr Box kCover{100, 120, 400, 300};
  const TestWindow cover(kCover, kTeal);
  ipc::v1::Target display;
  *display.mutable_display() = seam_.ReadFacts().value().displays(0);
  if (Has(v1::CAPABILITY_DISPLAYS)) {
    const Frame whole = AwaitFrame(display, [&](const Frame& frame) {
      return Shows(frame, frame.layers.front(), kBounds, kTeal);
    });
    EXPECT_EQ(whole.layers.front().bounds, DesktopRect::From(display.display().bounds()));
  } else {
    EXPECT_TRUE(absl::IsFailedPrecondition(seam_.Read(display, When::kNow).status()));
  }

  const Frame first = AwaitFrame(window_.target(), [](const Frame&) { return true; });
  EXPECT_TRUE(IsAllOf(first.layers.front().pixels, kOrange));
  window_.Paint({0, 0, 320, 200}, kPlum);
  EXPECT_EQ(AwaitColor(kBounds, kPlum).layers.size(), 1U);
}

TEST_F(CaptureSeamTest, AFrameKeepsItsPixelsWhileLaterOnesAreRead) {
  const Frame first = AwaitColor(kBounds, kOrange);
  for (const uint32_t color : {kTeal, kPlum, kTeal, kPlum, kTeal, kPlum}) {
    window_.Paint({0, 0, 320, 200}, color);
    AwaitColor(kBounds, color);
  }
  EXPECT_TRUE(IsAllOf(first.layers.front().pixels, kOrange));
}

TEST_F(CaptureSeamTest, APaintIsReportedAndCanBeSampled) {
  Frame last;
  ASSERT_TRUE(IsReported([&] { window_.Paint({200, 100, 40, 30}, kPlum); },
                         [&](const absl::StatusOr<Frame>& frame) {
                           if (!frame.ok()) return false;
                           last = *frame;
                           return Shows(last, last.layers.front(), {320, 240, 40, 30}, kPlum);
                         }));
  const PixelRect area = capture::PixelsUnder({200, 100, 40, 30}, {}, last.scale);
  const capture::Pixels sample = seam_.Sample(last.layers.front().surface, area).value();
  EXPECT_EQ(sample.rect(), area.Moved(-area.x, -area.y));
  EXPECT_TRUE(IsAllOf(sample, kPlum));
}

TEST_F(CaptureSeamTest, AMoveAndAResizeAreReportedAndFollowed) {
  constexpr Box kLater{200, 180, 400, 160};
  EXPECT_TRUE(IsReported([&] { window_.Place(kLater); },
                         [&](const absl::StatusOr<Frame>& frame) {
                           return frame.ok() && frame->layers.front().bounds == window_.At(kLater);
                         }));
  const Frame frame = AwaitColor(kLater, kOrange);
  EXPECT_EQ(DesktopRect::From(frame.target.window().bounds()), window_.At(kLater));
}

TEST_F(CaptureSeamTest, APopupIsReportedAndIsALayerOfItsWindowAndOfNoOtherApps) {
  constexpr Box kPopup{400, 200, 100, 180};
  const TestWindow other({380, 180, 300, 200}, kTeal);
  EXPECT_TRUE(IsReported(
      [&] { window_.OpenPopup(kPopup, kPlum); },
      [](const absl::StatusOr<Frame>& frame) { return frame.ok() && frame->layers.size() == 2; }));
  const Frame frame = AwaitFrame(window_.target(), [&](const Frame& each) {
    return Shows(each, each.layers.back(), kPopup, kPlum);
  });
  EXPECT_EQ(frame.layers.back().bounds, window_.At(kPopup));
  EXPECT_TRUE(IsAllOf(frame.layers.front().pixels, kOrange));
  EXPECT_THAT(frame.app_windows, ::testing::ElementsAre(window_.id()));
  const auto facts =
      ListedFacts(frame.layers.back().surface.number).value_or(ipc::v1::WindowFacts());
  EXPECT_EQ(facts.window().owner_id(), window_.id());
  EXPECT_NE(facts.layer(), 0);
  EXPECT_EQ(AwaitFrame(other.target(), [](const Frame&) { return true; }).layers.size(), 1U);
}

TEST_F(CaptureSeamTest, AHiddenWindowIsReportedAndNotFound) {
  EXPECT_TRUE(IsReported([&] { window_.Hide(); },
                         [](const auto& frame) { return absl::IsNotFound(frame.status()); }));
  EXPECT_FALSE(ListedFacts(window_.id()).value_or(ipc::v1::WindowFacts()).on_screen());
}

TEST_F(CaptureSeamTest, AWindowWhoseAppEndedIsReportedAndNotFound) {
  EXPECT_TRUE(IsReported([&] { window_.Quit(); },
                         [](const auto& frame) { return absl::IsNotFound(frame.status()); }));
}

TEST_F(CaptureSeamTest, AnotherProcesssWindowAndAnUnknownDisplayAreNotFound) {
  ipc::v1::Target target = window_.target();
  target.mutable_window()->set_process_generation(target.window().process_generation() + 1);
  EXPECT_TRUE(absl::IsNotFound(seam_.Read(target, When::kNow).status()));
  target.mutable_display()->set_id(0x7fffffff);
  EXPECT_EQ(seam_.Read(target, When::kNow).status().code(),
            Has(v1::CAPABILITY_DISPLAYS) ? absl::StatusCode::kNotFound
                                         : absl::StatusCode::kFailedPrecondition);
}

}  // namespace
}  // namespace backseat::conformance

#include "capture-service/image/render.h"

#include <limits>

#include "capture-service/image/scaler.h"
#include "capture-service/image/test_frames.h"
#include "capture-service/image/test_png.h"
#include "gtest/gtest.h"

// NOLINTBEGIN(bugprone-random-generator-seed): seeded property tests.
namespace backseat::capture {
namespace {

absl::StatusOr<ipc::v1::CaptureResponse> Render(const Frame& frame,
                                                const ipc::v1::CaptureRequest& request) {
  PngEncoder png;
  return Render(frame, request, png);
}

ImagePoint CenterOfDarkness(const Pixels& pixels) {
  ImagePoint sum;
  double total = 0;
  for (int y = 0; y < pixels.height(); ++y) {
    for (int x = 0; x < pixels.width(); ++x) {
      const double darkness = 255 - (pixels.Row(y)[x] & 0xff);
      sum = {sum.x + (darkness * (x + 0.5)), sum.y + (darkness * (y + 0.5))};
      total += darkness;
    }
  }
  return {sum.x / total, sum.y / total};
}

TEST(RenderTest, APngOfAnySizeIsLossless) {
  std::mt19937 random(1);
  for (int round = 0; round < 20; ++round) {
    const Frame frame = PlainFrame({0, 0, Between(1, 700, random), Between(1, 400, random)});
    const Pixels& source = frame.layers.front().pixels;
    FillWithNoise(source, random);
    ASSERT_TRUE(Shows(Render(frame, {})->image(), source)) << round;
  }
}

TEST(RenderTest, ACanvasFixesTheSizeAndHoldsTheWholePicture) {
  std::mt19937 random(11);
  for (int round = 0; round < 60; ++round) {
    const PixelRect size{0, 0, Between(1, 500, random), Between(1, 500, random)};
    const PixelRect canvas{0, 0, Between(16, 300, random), Between(16, 300, random)};
    ipc::v1::CaptureRequest request;
    request.mutable_image()->mutable_canvas()->set_width(canvas.width);
    request.mutable_image()->mutable_canvas()->set_height(canvas.height);
    const Frame frame = PlainFrame(size);
    frame.layers.front().pixels.Fill(size, kBlack);
    const auto response = Render(frame, request);
    const Pixels decoded = Decode(response->image());
    ASSERT_EQ(decoded.rect(), canvas);

    const double fit =
        std::min({1.0, 1.0 * canvas.width / size.width, 1.0 * canvas.height / size.height});
    const double scale = response->frame().scale();
    EXPECT_LE(scale, fit + 1e-9);
    EXPECT_GT(scale, fit - (1.0 / std::max(size.width, size.height)));
    const int right = std::max(1, UnitAt(size.width * scale));
    const int bottom = std::max(1, UnitAt(size.height * scale));
    for (int y = 0; y < canvas.height; ++y) {
      for (int x = 0; x < canvas.width; ++x) {
        ASSERT_EQ(decoded.Row(y)[x], x < right && y < bottom ? kBlack : kBackdrop);
      }
    }
  }
}

TEST(RenderTest, ACanvasKeepsItsSizeWhenThePictureShrinksToFitTheReply) {
  std::mt19937 random(12);
  const Frame frame = PlainFrame({0, 0, 400, 300});
  FillWithNoise(frame.layers.front().pixels, random);
  ipc::v1::CaptureRequest request;
  request.mutable_image()->mutable_canvas()->set_width(400);
  request.mutable_image()->mutable_canvas()->set_height(300);
  request.set_max_bytes(50'000);
  const auto response = Render(frame, request);
  EXPECT_LE(response->image().data().size(), 50'000U);
  EXPECT_EQ(Decode(response->image()).rect(), (PixelRect{0, 0, 400, 300}));
  EXPECT_LT(response->frame().scale(), 0.5);
}

TEST(RenderTest, WhatAnEncoderRemembersNeverChangesAPicture) {
  std::mt19937 random(5);
  const Frame frame = PlainFrame({0, 0, 1000, 140});
  const Pixels& source = frame.layers.front().pixels;
  PngEncoder experienced;
  for (int y = 0; y < source.height(); ++y) {
    for (const int side : {100, 1}) {
      FillWithNoise(source.Crop({Between(0, 999, random), y, side, side}), random);
      ASSERT_TRUE(Shows(Render(frame, {}, experienced)->image(), source)) << y;
    }
  }
}

TEST(RenderTest, TheFrameMapsAPointBackToItsPlaceAtAnyScale) {
  std::mt19937 random(2);
  for (int round = 0; round < 100; ++round) {
    const PixelRect place{Between(-500, 500, random), Between(-500, 500, random),
                          Between(200, 900, random), Between(200, 900, random)};
    const Frame frame = PlainFrame(place);
    const PixelRect dot{Between(10, place.width - 40, random),
                        Between(10, place.height - 40, random), 24, 24};
    frame.layers.front().pixels.Fill(dot, kBlack);
    ipc::v1::CaptureRequest request;
    request.mutable_image()->set_max_edge(Between(120, 900, random));
    const ipc::v1::CaptureResponse response = *Render(frame, request);
    const DesktopPoint found =
        ToDesktop(CenterOfDarkness(Decode(response.image())), response.frame());
    EXPECT_NEAR(found.x, place.x + dot.x + 12, 1) << round;
    EXPECT_NEAR(found.y, place.y + dot.y + 12, 1) << round;
  }
}

TEST(RenderTest, AScalingKeepsItsLimitsAndNeverEnlarges) {
  std::mt19937 random(3);
  for (int round = 0; round < 1000; ++round) {
    const PixelRect source{0, 0, Between(1, 4000, random), Between(1, 4000, random)};
    const int max_edge = Between(1, 5000, random);
    const int max_pixels = Between(1, 1 << Between(0, 24, random), random);
    const Scaling scaling = FitWithin(source, max_edge, max_pixels);
    EXPECT_LE(scaling.LongEdge(), max_edge);
    EXPECT_LE(scaling.width * scaling.height, max_pixels);
    EXPECT_GE(std::min(scaling.width, scaling.height), 1);
    EXPECT_LE(scaling.factor, 1);
  }
}

TEST(RenderTest, APictureOfAnyWidthKeepsItsColorWhenScaled) {
  constexpr uint32_t kColor = 0xff2060c0;
  for (int width = 1; width <= 130; ++width) {
    const Pixels source = Pixels::Allocate(width, 201);
    source.Fill(source.rect(), kColor);
    const Pixels scaled = Scale(source, FitWithin(source.rect(), 200, 0));
    for (int x = 0; x < scaled.width(); ++x) ASSERT_EQ(scaled.Row(199)[x], kColor) << width;
  }
}

TEST(RenderTest, AThinStrokeSurvivesAStrongReduction) {
  for (int x = 100; x < 110; ++x) {
    const Frame frame = PlainFrame({0, 0, 500, 50});
    frame.layers.front().pixels.Fill({x, 0, 1, 50}, kBlack);
    const Pixels scaled = Scale(frame.layers.front().pixels, FitWithin({0, 0, 500, 50}, 100, 0));
    EXPECT_LT(*std::min_element(scaled.Row(5), scaled.Row(5) + 100) & 0xff, 240U) << x;
  }
}

TEST(RenderTest, NoiseIsScaledDownUntilItFits) {
  std::mt19937 random(4);
  const Frame frame = PlainFrame({0, 0, 800, 600});
  FillWithNoise(frame.layers.front().pixels, random);
  ipc::v1::CaptureRequest request;
  for (const v1::ImageFormat format : {v1::IMAGE_FORMAT_PNG, v1::IMAGE_FORMAT_JPEG}) {
    request.mutable_image()->set_format(format);
    request.set_max_bytes(100'000);
    const ipc::v1::CaptureResponse response = *Render(frame, request);
    EXPECT_LE(response.image().data().size(), 100'000U);
    EXPECT_GT(response.image().data().size(), 30'000U);
    EXPECT_DOUBLE_EQ(response.frame().scale(), response.image().width() / 800.0);
    request.set_max_bytes(10);
    EXPECT_TRUE(absl::IsResourceExhausted(Render(frame, request).status()));
  }
}

TEST(RenderTest, APopupEnlargesTheFrameAndBlendsOverTheWindow) {
  Frame frame = PlainFrame({100, 100, 200, 200});
  frame.layers.push_back(PlainLayer(2, {50, 250, 100, 100}, 0x00000000));
  frame.layers.back().translucent = true;
  frame.layers.back().pixels.Fill({0, 90, 10, 10}, 0xffff0000);
  const ipc::v1::CaptureResponse response = *Render(frame, {});
  EXPECT_EQ(DesktopRect::From(response.frame().bounds()), (DesktopRect{50, 100, 250, 250}));
  const Pixels pixels = Decode(response.image());
  EXPECT_EQ(pixels.Row(0)[0], kBackdrop);
  EXPECT_EQ(pixels.Row(160)[60], kWhite);
  EXPECT_EQ(pixels.Row(245)[5], 0xffff0000);
}

TEST(RenderTest, ARegionIsCutToTheTargetAndToWholePixels) {
  Frame frame = PlainFrame({0, 0, 400, 400});
  frame.scale = 2;
  frame.layers.front().bounds = {100, 100, 200, 200};
  frame.layers.front().pixels.Fill({301, 0, 1, 1}, kBlack);
  ipc::v1::CaptureRequest request;
  *request.mutable_region() = DesktopRect{250.7, 90, 100, 30}.ToProto();
  const ipc::v1::CaptureResponse response = *Render(frame, request);
  EXPECT_EQ(DesktopRect::From(response.frame().bounds()), (DesktopRect{250.5, 100, 49.5, 20}));
  EXPECT_EQ(Decode(response.image()).Row(0)[0], kBlack);
  for (const double x : {300.0, 1e300, std::numeric_limits<double>::quiet_NaN()}) {
    request.mutable_region()->set_x(x);
    EXPECT_TRUE(absl::IsOutOfRange(Render(frame, request).status())) << x;
  }
}

TEST(RenderTest, MarksAreDrawnOnTheImageAndNotOnTheFrame) {
  const Frame frame = PlainFrame({100, 100, 200, 200});
  ipc::v1::CaptureRequest request;
  for (const DesktopRect& bounds : {DesktopRect{150, 150, 80, 40}, {-1e12, 290, 1e13, 1e13}}) {
    ipc::v1::Mark& mark = *request.add_marks();
    *mark.mutable_bounds() = bounds.ToProto();
    mark.set_label("e1234567890");
  }
  const Pixels pixels = Decode(Render(frame, request)->image());
  EXPECT_NE(pixels.Row(89)[100], kWhite);
  EXPECT_EQ(pixels.Row(75)[100], kWhite);
  EXPECT_EQ(frame.layers.front().pixels.Row(89)[100], kWhite);
}

TEST(RenderTest, AtABackingScaleOfTwoAPointOnAPopupMapsBackToItsPlaceInPoints) {
  Frame frame = PlainFrame({0, 0, 800, 600});
  frame.scale = 2;
  frame.layers.front().bounds = {-500, -100, 400, 300};
  frame.layers.push_back(PlainLayer(2, {0, 0, 200, 600}));
  frame.layers.back().bounds = {-550, -100, 100, 300};
  frame.layers.back().pixels.Fill({40, 100, 40, 40}, kBlack);
  for (const auto& [max_edge, scale] : {std::pair{0, 2.0}, {675, 1.5}, {450, 1.0}, {225, 0.5}}) {
    ipc::v1::CaptureRequest request;
    request.mutable_image()->set_max_edge(max_edge);
    const ipc::v1::CaptureResponse response = *Render(frame, request);
    EXPECT_DOUBLE_EQ(response.frame().scale(), scale);
    const DesktopPoint found =
        ToDesktop(CenterOfDarkness(Decode(response.image())), response.frame());
    EXPECT_NEAR(found.x, -520, 0.5) << scale;
    EXPECT_NEAR(found.y, -40, 0.5) << scale;
  }
}

TEST(RenderTest, AtABackingScaleOfTwoMarksAreTwiceAsLarge) {
  ipc::v1::CaptureRequest request;
  ipc::v1::Mark& mark = *request.add_marks();
  *mark.mutable_bounds() = DesktopRect{-80, 30, 60, 40}.ToProto();
  mark.set_label("e42");
  const Frame plain = PlainFrame({-100, 0, 100, 100});
  Frame dense = PlainFrame({0, 0, 200, 200});
  dense.scale = 2;
  dense.layers.front().bounds = plain.layers.front().bounds;
  const Pixels small = Decode(Render(plain, request)->image());
  const Pixels large = Decode(Render(dense, request)->image());
  ASSERT_NE(small.Row(69)[50], kWhite);
  for (int y = 0; y < 200; ++y) {
    for (int x = 0; x < 200; ++x) {
      ASSERT_EQ(large.Row(y)[x], small.Row(y / 2)[x / 2]) << x << "," << y;
    }
  }
}

}  // namespace
}  // namespace backseat::capture
// NOLINTEND(bugprone-random-generator-seed)

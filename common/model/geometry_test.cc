#include "common/model/geometry.h"

#include <random>

#include "gtest/gtest.h"

namespace backseat {
namespace {

v1::CaptureFrame Frame(const DesktopRect& bounds, double scale) {
  v1::CaptureFrame frame;
  *frame.mutable_bounds() = bounds.ToProto();
  frame.set_scale(scale);
  return frame;
}

TEST(GeometryTest, APixelIsDividedByTheScaleAndAddedToTheOrigin) {
  const v1::CaptureFrame frame = Frame({-1920, 40, 800, 600}, 0.5);
  EXPECT_EQ(ToDesktop(ImagePoint{100, 50}, frame), (DesktopPoint{-1720, 140}));
  EXPECT_EQ(ToImage(DesktopRect{-1720, 140, 20, 10}, frame), (ImageRect{100, 50, 10, 5}));
}

TEST(GeometryTest, EveryDesktopUnitSurvivesTheTripThroughAnImageAtAnyScale) {
  std::mt19937 random(1);
  std::uniform_int_distribution<int> place(-8000, 8000);
  std::uniform_int_distribution<int> size(1, 8000);
  for (int i = 0; i < 20'000; ++i) {
    const int left = place(random);
    const int width = size(random);
    const int x = left + (size(random) % width);
    const v1::CaptureFrame frame =
        Frame({1.0 * left, 0, 1.0 * width, 1}, 1.0 * size(random) / width);
    ASSERT_EQ(UnitAt(ToDesktop(ToImage(DesktopPoint{1.0 * x, 0}, frame), frame).x), x);
  }
}

TEST(GeometryTest, ARectangleHoldsItsLeftAndTopEdgesOnly) {
  const DesktopRect rect{10, 20, 30, 40};
  EXPECT_TRUE(rect.Contains({10, 20}));
  EXPECT_FALSE(rect.Contains({40, 20}));
  EXPECT_FALSE(rect.Contains({10, 60}));
}

TEST(GeometryTest, AnEmptyRectangleAddsNothingToAUnion) {
  const DesktopRect rect{10, 20, 30, 40};
  EXPECT_EQ(rect.Union(rect.Intersection({100, 100, 5, 5})), rect);
  EXPECT_EQ(rect.Union({0, 0, 5, 5}), (DesktopRect{0, 0, 40, 60}));
}

}  // namespace
}  // namespace backseat

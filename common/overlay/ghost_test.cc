#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "common/overlay/ghost_painter.h"

namespace backseat {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

constexpr Instant kStart{100s};

GhostCursor Following(const std::vector<GhostStep>& steps) {
  GhostCursor ghost;
  ghost.Follow(steps, kStart);
  return ghost;
}

TEST(GhostCursorTest, AClickArrivesRipplesLingersAndFades) {
  const GhostCursor ghost = Following({{{30, 40}, true}, {{30, 40}, false}});
  EXPECT_EQ(ghost.PoseAt(kStart).opacity, 0);
  const GhostPose pressing = ghost.PoseAt(kStart + 200ms);
  EXPECT_EQ(pressing.tip, (GhostPoint{30, 40}));
  EXPECT_TRUE(pressing.pressed);
  EXPECT_EQ(pressing.ripples.size(), 1U);
  EXPECT_EQ(ghost.PoseAt(kStart + 2s), (GhostPose{{30, 40}, 1, false, {}, {}, 0}));
  EXPECT_EQ(ghost.PoseAt(kStart + 5s), GhostPose());
}

TEST(GhostCursorTest, ItAsksToBeDrawnOnlyWhileItChanges) {
  const GhostCursor ghost = Following({{{30, 40}, true}, {{90, 40}, false}});
  EXPECT_EQ(ghost.NextChange(kStart + 100ms), kStart + 100ms);
  const Instant fading = ghost.NextChange(kStart + 1s).value_or(kStart);
  EXPECT_GT(fading, kStart + GhostCursor::kLinger);
  EXPECT_EQ(ghost.PoseAt(fading - 1ms), ghost.PoseAt(kStart + 1s));
  EXPECT_LT(ghost.PoseAt(fading + 1ms).opacity, 1);
  EXPECT_EQ(ghost.NextChange(fading + GhostCursor::kFade + 1ms), std::nullopt);
}

TEST(GhostCursorTest, ADragLeavesATrailAndTwoClicksDoNot) {
  const GhostCursor drag = Following({{{0, 0}, true}, {{90, 0}, true}, {{90, 90}, false}});
  EXPECT_THAT(drag.PoseAt(kStart + 400ms).trail,
              ElementsAre(GhostPoint{0, 0}, GhostPoint{90, 0}, GhostPoint{90, 90}));
  const GhostCursor clicks =
      Following({{{0, 0}, true}, {{0, 0}, false}, {{90, 0}, true}, {{90, 0}, false}});
  for (Instant now = kStart; now < kStart + 1s; now += 10ms) {
    EXPECT_TRUE(clicks.PoseAt(now).trail.empty());
  }
}

TEST(GhostCursorTest, ALongBatchIsHurriedAndANewOneGoesOnFromWhereItIs) {
  std::vector<GhostStep> steps;
  steps.reserve(10'000);
  for (int i = 0; i < 10'000; ++i) steps.push_back({{i % 2 * 500.0, i / 10.0}, true});
  GhostCursor ghost = Following(steps);
  EXPECT_EQ(ghost.PoseAt(kStart + GhostCursor::kLongestPlay + 1ms).tip, steps.back().point);
  const GhostPoint midway = ghost.PoseAt(kStart + 500ms).tip;
  ghost.Follow(std::vector<GhostStep>{{{1, 1}, false}}, kStart + 500ms);
  EXPECT_EQ(ghost.PoseAt(kStart + 500ms).tip, midway);
}

TEST(GhostPainterTest, TheArrowIsAtItsPointAndNothingIsDrawnOutsideTheCanvas) {
  constexpr int kStride = 100;
  constexpr uint32_t kGrey = 0xff808080;
  std::vector<uint32_t> pixels(size_t{kStride} * kStride, kGrey);
  const GhostCanvas canvas{pixels.data(), 80, 80, kStride};
  const GhostView view{.origin = {10, 10}, .scale = 0.5};
  PaintGhost({{20, 20}, 1, false, {}, {}, 0}, view, canvas);
  EXPECT_EQ(pixels[(30 * kStride) + 28], 0xff000000 | kGhostColor);
  EXPECT_EQ(pixels[(5 * kStride) + 5], kGrey);

  PaintGhost({{130, 130}, 1, true, {{{139, 0}, 0.5}}, {{-1e6, -1e6}, {1e6, 1e6}}, 1}, view, canvas);
  for (size_t i = 0; i < pixels.size(); ++i) {
    if (i % kStride < 80 && i / kStride < 80) continue;
    ASSERT_EQ(pixels[i], kGrey);
  }
}

}  // namespace
}  // namespace backseat

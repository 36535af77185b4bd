#include "input-service/dispatch/click_spacing.h"

#include <gtest/gtest.h>

namespace backseat {
namespace {

using std::chrono::milliseconds;

TEST(ClickSpacingTest, OnlyAClickThatCouldMergeWaitsOutTheDoubleClickTime) {
  ClickSpacing spacing;
  const Instant then = Instant() + std::chrono::hours(1);
  spacing.Note(7, {.point = {100, 100}}, then);
  const auto wait = [&](int32_t app, Toolkit toolkit, double x, size_t presses) {
    return spacing.Earliest(app, toolkit, {.point = {x, 100}}, presses, milliseconds(700)) - then;
  };
  EXPECT_GT(wait(7, Toolkit::kQt, 104, 1), milliseconds(700));
  EXPECT_GT(wait(0, Toolkit::kQt, 104, 1), milliseconds(700));
  EXPECT_GT(wait(7, Toolkit::kSdl, 130, 1), milliseconds(700));
  EXPECT_GT(wait(7, Toolkit::kGtk4, 300, 2), milliseconds(700));
  EXPECT_LT(wait(7, Toolkit::kQt, 130, 2), milliseconds(100));
  EXPECT_LT(wait(8, Toolkit::kQt, 100, 1), milliseconds(0));
}

}  // namespace
}  // namespace backseat

#include "input-service/dispatch/click_spacing.h"

#include <gtest/gtest.h>

namespace backseat {
namespace {

using std::chrono::milliseconds;

TEST(ClickSpacingTest, OnlyAClickThatCouldMergeWaitsOutTheDoubleClickTime) {
  ClickSpacing spacing;
  const Instant then = Instant() + std::chrono::hours(1);
  spacing.Note(7, {.point = {100, 100}}, then);
  const auto wait = [&](int32_t app, const ToolkitQuirks& quirks, double x, size_t presses) {
    return spacing.Earliest(app, quirks, {.point = {x, 100}}, presses, milliseconds(700)) - then;
  };
  EXPECT_GT(wait(7, {.double_click_reach = 12}, 104, 1), milliseconds(700));
  EXPECT_GT(wait(0, {.double_click_reach = 12}, 104, 1), milliseconds(700));
  EXPECT_GT(wait(7, {.double_click_reach = 32}, 130, 1), milliseconds(700));
  EXPECT_GT(wait(7, {.double_click_reach = 12, .miscounts_double_clicks = true}, 300, 2),
            milliseconds(700));
  EXPECT_LT(wait(7, {.double_click_reach = 12}, 130, 2), milliseconds(100));
  EXPECT_LT(wait(8, {.double_click_reach = 12}, 100, 1), milliseconds(0));
}

}  // namespace
}  // namespace backseat

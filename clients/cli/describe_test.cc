#include "clients/cli/describe.h"

#include "absl/strings/match.h"
#include "gtest/gtest.h"

namespace backseat::cli {
namespace {

TEST(DescribeTest, AResultSaysWhereTheWindowHadChanged) {
  v1::ActResponse response;
  EXPECT_FALSE(absl::StrContains(Describe(response), "changed"));
  v1::Rect& area = *response.mutable_result()->add_changed_areas();
  area.set_x(5);
  area.set_y(6);
  area.set_width(70);
  area.set_height(80);
  EXPECT_TRUE(absl::StrContains(Describe(response), "\nchanged: 70x80+5+6"));
}

TEST(DescribeTest, ADesktopSaysThatItsScreenIsLocked) {
  v1::GetDesktopResponse desktop;
  EXPECT_FALSE(absl::StrContains(Describe(desktop), "locked"));
  desktop.set_screen_locked(true);
  EXPECT_TRUE(absl::StrContains(Describe(desktop), "\nscreen: locked\n"));
}

}  // namespace
}  // namespace backseat::cli

#include "input-service/atspi/placement.h"

#include <gtest/gtest.h>

#include "input-service/atspi/visible_cells.h"

namespace backseat::atspi {
namespace {

const WindowShape kFramed{.title = "Notes",
                          .client = {200, 120, 800, 600},
                          .framed = {198, 100, 804, 626},
                          .content = {200, 120, 800, 600}};
const WindowShape kShadowed{.title = "Notes",
                            .client = {200, 120, 852, 652},
                            .framed = {200, 120, 852, 652},
                            .content = {226, 143, 800, 600}};

TEST(PlacementTest, ScreenExtentsStayAsTheyAreWithOrWithoutTheFrame) {
  for (const AppRect& top : {AppRect{200, 120, 800, 600}, AppRect{198, 100, 804, 626}}) {
    EXPECT_EQ(Place(top, kFramed).ToDesktop({210, 130, 50, 20}), (DesktopRect{210, 130, 50, 20}));
  }
}

TEST(PlacementTest, ScreenExtentsStayAsTheyAreInAFrameOfWhichNothingIsKnown) {
  WindowShape shape = kFramed;
  shape.framed = shape.client;
  EXPECT_EQ(Place({198, 102, 804, 620}, shape).ToDesktop({210, 130, 50, 20}),
            (DesktopRect{210, 130, 50, 20}));
  EXPECT_EQ(Place({99, 51, 402, 310}, shape).ToDesktop({110, 70, 50, 20}),
            (DesktopRect{220, 140, 100, 40}));
}

TEST(PlacementTest, ExtentsFromTheWindowsCornerLeaveOutTheShadow) {
  EXPECT_EQ(Place({0, 0, 800, 600}, kShadowed).ToDesktop({10, 10, 50, 20}),
            (DesktopRect{236, 153, 50, 20}));
}

TEST(PlacementTest, ExtentsLeaveOutABorderThatTheAppDraws) {
  EXPECT_EQ(Place({0, 0, 790, 590}, kFramed).ToDesktop({10, 10, 50, 20}),
            (DesktopRect{215, 135, 50, 20}));
  EXPECT_EQ(Place({0, 0, 390, 290}, kFramed).ToDesktop({10, 10, 50, 20}),
            (DesktopRect{230, 150, 100, 40}));
}

TEST(PlacementTest, TheScaleFollowsFromTheSize) {
  EXPECT_EQ(Place({99, 50, 402, 313}, kFramed).ToDesktop({110, 70, 50, 20}),
            (DesktopRect{220, 140, 100, 40}));
  EXPECT_EQ(Place({133, 80, 533, 400}, kFramed).scale, 1.5);
  EXPECT_NEAR(Place({0, 0, 727, 545}, kFramed).scale, 1.1, 0.001);
}

TEST(PlacementTest, OfWindowsWithOneNameTheOneInTheRightPlaceIsPicked) {
  const std::vector<AppWindow> windows = {{"Notes", {500, 120, 800, 600}},
                                          {"Notes", {200, 120, 800, 600}}};
  EXPECT_EQ(PickTopLevel(windows, kFramed), 1U);
}

TEST(PlacementTest, ALargerWindowBehindIsNotTakenForAFrame) {
  const std::vector<AppWindow> windows = {{"Notes", {150, 50, 900, 700}},
                                          {"Notes", {200, 120, 800, 600}}};
  EXPECT_EQ(PickTopLevel(windows, kFramed), 1U);
}

TEST(PlacementTest, WithoutPositionsTheNameDecidesAndTwinsAreNotGuessedAt) {
  std::vector<AppWindow> windows = {{"Notes 2", {0, 0, 800, 600}}, {"Notes", {0, 0, 800, 600}}};
  EXPECT_EQ(PickTopLevel(windows, kFramed), 1U);
  windows[0].name = "Notes";
  EXPECT_FALSE(PickTopLevel(windows, kFramed));
}

TEST(PlacementTest, AnAppsOnlyWindowIsNotTakenForAnother) {
  const std::vector<AppWindow> windows = {{"Other", {0, 0, 300, 500}}};
  EXPECT_FALSE(PickTopLevel(windows, kFramed));
}

TEST(CellNameTest, LettersAreTheColumnAndDigitsTheRow) {
  const CellAddress last = ParseCellName("XFD1048576").value_or(CellAddress{});
  EXPECT_EQ(last.column, 16383);
  EXPECT_EQ(last.row, 1048575);
  for (const char* other : {"", "A", "7", "A0", "Total"}) EXPECT_FALSE(ParseCellName(other));
}

}  // namespace
}  // namespace backseat::atspi

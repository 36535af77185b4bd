#include "input-service/atspi/paddings.h"

#include <gtest/gtest.h>

namespace backseat::atspi {
namespace {

AppOffset Padding(const AppRect& holder, const std::vector<AppRect>& children) {
  return EstimatePadding(holder, children);
}

TEST(PaddingsTest, TheRoomAroundChildrenThatFillTheirHolderIsItsPadding) {
  EXPECT_EQ(Padding({0, 0, 84, 34}, {{0, 0, 50, 24}}), (AppOffset{17, 5}));
  EXPECT_EQ(Padding({0, 0, 300, 180}, {{0, 0, 220, 100}}), (AppOffset{40, 40}));
}

TEST(PaddingsTest, MarginsAndAnEmptyStartAreNoPadding) {
  EXPECT_EQ(Padding({0, 0, 300, 100}, {{12, 12, 276, 76}}), AppOffset());
  EXPECT_EQ(Padding({0, 0, 592, 46}, {{250, 0, 80, 34}, {500, 0, 78, 34}}), (AppOffset{7, 6}));
}

TEST(PaddingsTest, AnUnfilledAxisHasThePaddingOfTheFilledOne) {
  EXPECT_EQ(Padding({0, 0, 300, 98}, {{0, 0, 300, 34}, {0, 34, 300, 34}}), AppOffset());
  EXPECT_EQ(Padding({0, 0, 300, 600}, {{0, 0, 220, 34}, {0, 34, 220, 34}}), (AppOffset{40, 40}));
}

TEST(PaddingsTest, WhatIsScrolledOrLeftAlignedStaysWhereItIs) {
  EXPECT_EQ(Padding({0, 0, 300, 200}, {{0, -30, 300, 900}}), AppOffset());
  EXPECT_EQ(Padding({0, 0, 188, 36}, {{0, 0, 100, 36}}), AppOffset());
}

TEST(PaddingsTest, TheMarginOfAPagesChildCountsOnce) {
  EXPECT_EQ(Padding({10, 12, 300, 200}, {{10, 12, 300, 200}}), (AppOffset{-10, -12}));
}

}  // namespace
}  // namespace backseat::atspi

#include "input-service/elements/uptake.h"

#include <gtest/gtest.h>

namespace backseat {
namespace {

TEST(UptakeTest, ATextThatIsUnchangedEmptiedOrCutIsMissing) {
  EXPECT_EQ(JudgeText("old", "new", "old"), Uptake::kMissing);
  EXPECT_EQ(JudgeText("old", "new", ""), Uptake::kMissing);
  EXPECT_EQ(JudgeText("old", "", "old"), Uptake::kMissing);
  EXPECT_EQ(JudgeText("", "123456", "123"), Uptake::kMissing);
  EXPECT_EQ(JudgeText("15", "1.5", "15"), Uptake::kMissing);
  EXPECT_EQ(JudgeText("Hi", "Hi!", "Hi"), Uptake::kMissing);
}

TEST(UptakeTest, ATextInTheAppsOwnFormIsNotMissingEvenIfItWasThereBefore) {
  EXPECT_EQ(JudgeText("same", "same", "same"), Uptake::kExact);
  EXPECT_EQ(JudgeText("", "2027-03-15", "15 March"), Uptake::kOther);
  EXPECT_EQ(JudgeText("", "3.14159", "3.14"), Uptake::kOther);
  EXPECT_EQ(JudgeText("LOUD", "loud", "LOUD"), Uptake::kOther);
  EXPECT_EQ(JudgeText("$1,200.00", "1200", "$1,200.00"), Uptake::kOther);
  EXPECT_EQ(JudgeText("(555) 010-2030", "5550102030", "(555) 010-2030"), Uptake::kOther);
}

TEST(UptakeTest, ANumberIsMissingOnlyIfItHasNotMoved) {
  EXPECT_EQ(JudgeNumber(1, 7, 7), Uptake::kExact);
  EXPECT_EQ(JudgeNumber(1, 7, 5), Uptake::kOther);
  EXPECT_EQ(JudgeNumber(1, 7, 1), Uptake::kMissing);
}

}  // namespace
}  // namespace backseat

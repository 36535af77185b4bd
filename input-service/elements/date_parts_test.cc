#include "input-service/elements/date_parts.h"

#include <gtest/gtest.h>

#include "absl/strings/str_cat.h"

namespace backseat {
namespace {

std::vector<Facts> Named(std::initializer_list<const char*> names) {
  std::vector<Facts> parts;
  for (const char* name : names) parts.push_back({.name = name});
  return parts;
}

std::string Plan(const std::vector<Facts>& parts, const char* value) {
  const auto entries = PlanDate(parts, value);
  if (!entries.ok()) return "refused";
  std::string plan;
  for (const PartEntry& entry : *entries) absl::StrAppend(&plan, entry.index, "=", entry.text, " ");
  return plan;
}

TEST(DatePartsTest, TheYearAndMonthComeBeforeTheDayInAnyOrderOfParts) {
  EXPECT_EQ(Plan(Named({"Day", "Month", "Year"}), "2028-02-29"), "2=2028 1=02 0=29 ");
  EXPECT_EQ(Plan(Named({"Week", "Year"}), "2027-W01"), "1=2027 0=01 ");
}

TEST(DatePartsTest, AClockOfTwelveHoursGetsItsHalfOfTheDay) {
  const std::vector<Facts> parts = Named({"Hours", "Minutes", "AM/PM"});
  EXPECT_EQ(Plan(parts, "00:05"), "0=12 1=05 2=A ");
  EXPECT_EQ(Plan(parts, "12:00:00"), "0=12 1=00 2=P ");
  EXPECT_EQ(Plan(Named({"Hours", "Minutes", "Seconds"}), "23:59"), "0=23 1=59 2=00 ");
}

TEST(DatePartsTest, PartsInAnotherLanguageAreKnownByTheirRanges) {
  std::vector<Facts> parts;
  for (const double most : {31, 12, 275760, 23, 59})
    parts.push_back({.number = Number{.max = most}});
  EXPECT_EQ(Plan(parts, "2027-03-15T14:30"), "2=2027 1=03 0=15 3=14 4=30 ");
  EXPECT_EQ(Plan(Named({"Tag", "Monat", "Jahr"}), "2027-03-15"), "refused");
}

TEST(DatePartsTest, AValueMustExistAndFitTheParts) {
  for (const char* bad :
       {"", "2027-02-29", "2027-13-01", "03/15/2027", "2027-03", "14:30", "2027-03-15T14:30"}) {
    EXPECT_EQ(Plan(Named({"Month", "Day", "Year"}), bad), "refused") << bad;
  }
}

}  // namespace
}  // namespace backseat

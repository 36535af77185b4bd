#include "coordinator/ops/fleet.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace backseat {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(FleetTest, ReadsAFileHoweverItWasSaved) {
  for (const char* text : {"a\nb-1\n", "a\r\nb-1\r\n",
                           "\xEF\xBB\xBF"
                           "a\nb-1",
                           "# Ours\n\n\ta \nb-1\t\na\n"}) {
    EXPECT_THAT(*ParseFleet(text), ElementsAre("a", "b-1")) << text;
  }
}

TEST(FleetTest, NamesTheLineThatIsNoName) {
  EXPECT_THAT(std::string(ParseFleet("a\nb, c\n").status().message()), HasSubstr("line 2"));
  EXPECT_THAT(std::string(ParseFleet("\xFF\xFE"
                                     "a")
                              .status()
                              .message()),
              HasSubstr("UTF-8"));
}

TEST(FleetTest, ADesktopAnswersOnlyToItsOwnName) {
  const std::vector<std::string> names{"a", "b"};
  EXPECT_TRUE(CheckRoute(names, "a", "a").ok());
  EXPECT_TRUE(absl::IsUnavailable(CheckRoute(names, "a", "b")));
  EXPECT_TRUE(absl::IsNotFound(CheckRoute(names, "a", "c")));
  EXPECT_TRUE(absl::IsNotFound(CheckRoute(names, "a", "")));
  EXPECT_TRUE(absl::IsInvalidArgument(CheckRoute(names, "a", std::nullopt)));
}

}  // namespace
}  // namespace backseat

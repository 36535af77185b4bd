#include "deploy/serve/wayland/desktop_entry.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace backseat::cli {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

constexpr const char* kEntry =
    "# Mine\n[Desktop Entry]\nName=Notes\nExec = notes --new %U\nDBusActivatable=true\n\n"
    "[Desktop Action second]\nName=Second\nExec=env A=b notes\n";

TEST(DesktopEntryTest, EveryCommandGoesThroughTheProxyAndTheBusDoesNotStartIt) {
  const std::string changed = WithProxy(kEntry, "/opt/50% $off/backseat", /*is_copy=*/false);
  EXPECT_EQ(EntryValue(changed, "Exec"),
            R"("/opt/50%% \\$off/backseat" run --session -- notes --new %U)");
  EXPECT_THAT(changed, HasSubstr("-- env A=b notes\n"));
  EXPECT_EQ(EntryValue(changed, "DBusActivatable"), "");
  EXPECT_EQ(EntryValue(changed, "Name"), "Notes");
}

TEST(DesktopEntryTest, AFileOfTheUsersComesBackToTheByteHoweverItWasSaved) {
  for (const std::string& entry :
       {std::string(kEntry), std::string("\xef\xbb\xbf[Desktop Entry]\r\nExec=notes\r\n"),
        std::string("[Desktop Entry]\nExec=notes")}) {
    const std::string twice = WithProxy(WithProxy(entry, "/old", false), "/new", false);
    EXPECT_TRUE(HasProxy(twice));
    EXPECT_THAT(twice, Not(HasSubstr("/old")));
    EXPECT_EQ(WithoutProxy(twice), entry);
  }
}

TEST(DesktopEntryTest, ACopyStaysOneAndIsRemoved) {
  EXPECT_FALSE(HasProxy(kEntry));
  EXPECT_EQ(WithoutProxy(WithProxy(WithProxy(kEntry, "/b", true), "/b", false)), std::nullopt);
}

}  // namespace

}  // namespace backseat::cli

#include "input-service/x11/toolkit.h"

#include "gtest/gtest.h"

namespace backseat::x11 {
namespace {

TEST(ToolkitTest, AnAppThatAlsoMapsGtkIsKnownByItsOwnToolkit) {
  const std::string gtk = "7f00-7f10 r-xp /usr/lib/libgtk-3.so.0\n";
  EXPECT_EQ(ToolkitOf(ToolkitSigns{gtk, true, true}), Toolkit::kGtk3);
  EXPECT_EQ(ToolkitOf(ToolkitSigns{gtk + "/opt/editor/resources.pak", false, true}),
            Toolkit::kChromium);
  EXPECT_EQ(ToolkitOf(ToolkitSigns{gtk + "/usr/lib/firefox/libxul.so", true, true}),
            Toolkit::kFirefox);
  EXPECT_EQ(ToolkitOf(ToolkitSigns{gtk + "/usr/lib/libQt5Gui.so.5", true, true}), Toolkit::kQt);
  EXPECT_EQ(ToolkitOf(ToolkitSigns{gtk + "/usr/bin/emacs-gtk", true, true}), Toolkit::kEmacs);
  EXPECT_EQ(ToolkitOf(ToolkitSigns{"", true, true}), Toolkit::kUnknown);
}

TEST(ToolkitTest, ALibraryThatCannotHaveMadeTheWindowDoesNotCount) {
  const std::string both = "/usr/lib/libgtk-3.so.0\n/usr/lib/libSDL2-2.0.so.0\n";
  EXPECT_EQ(ToolkitOf(ToolkitSigns{both, true, true}), Toolkit::kGtk3);
  EXPECT_EQ(ToolkitOf(ToolkitSigns{both, false, true}), Toolkit::kSdl);
  EXPECT_EQ(ToolkitOf(ToolkitSigns{"/usr/lib/libgtk-3.so.0", false, true}), Toolkit::kUnknown);
  EXPECT_EQ(ToolkitOf(ToolkitSigns{"/usr/lib/libtk8.6.so", false, true}), Toolkit::kUnknown);
}

TEST(ToolkitTest, QtOnX11CrashesWhenASeatGoesUnlessItIsKnownToBeOld) {
  EXPECT_TRUE(CrashesWhenSeatGoes("/usr/lib/libQt6XcbQpa.so.6.8.2\n"));
  EXPECT_TRUE(CrashesWhenSeatGoes("/usr/lib/libQt6XcbQpa.so.6.10.0\n"));
  EXPECT_TRUE(CrashesWhenSeatGoes("/opt/editor/libQt6XcbQpa.so.6\n"));
  EXPECT_FALSE(CrashesWhenSeatGoes("/usr/lib/libQt6XcbQpa.so.6.4.2\n"));
  EXPECT_FALSE(CrashesWhenSeatGoes("/usr/lib/libQt5XcbQpa.so.5.15.15\n"));
  EXPECT_FALSE(CrashesWhenSeatGoes("/usr/lib/libQt6Gui.so.6.8.2\n"));
}

}  // namespace
}  // namespace backseat::x11

#include "input-service/route_choice.h"

#include "gtest/gtest.h"

namespace backseat {
namespace {

TEST(RouteChoiceTest, AnAppThatAlsoMapsGtkIsKnownByItsOwnToolkit) {
  const std::string gtk = "7f00-7f10 r-xp /usr/lib/libgtk-3.so.0\n";
  EXPECT_EQ(ToolkitOfMappedFiles(gtk), Toolkit::kGtk3);
  EXPECT_EQ(ToolkitOfMappedFiles(gtk + "/opt/editor/resources.pak"), Toolkit::kChromium);
  EXPECT_EQ(ToolkitOfMappedFiles(gtk + "/usr/lib/firefox/libxul.so"), Toolkit::kFirefox);
  EXPECT_EQ(ToolkitOfMappedFiles(gtk + "/usr/lib/libQt5Gui.so.5"), Toolkit::kQt);
  EXPECT_EQ(ToolkitOfMappedFiles(gtk + "/qt6/qtwebengine_resources.pak"), Toolkit::kQt);
  EXPECT_EQ(ToolkitOfMappedFiles(""), Toolkit::kUnknown);
}

}  // namespace
}  // namespace backseat

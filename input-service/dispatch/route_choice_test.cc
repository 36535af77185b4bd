#include "input-service/dispatch/route_choice.h"

#include <gtest/gtest.h>

namespace backseat {
namespace {

TEST(ToolkitTest, AnAppThatAlsoMapsGtkIsKnownByItsOwnToolkit) {
  const std::string gtk = "7f00-7f10 r-xp /usr/lib/libgtk-3.so.0\n";
  EXPECT_EQ(ToolkitOf({gtk, true, true}), Toolkit::kGtk3);
  EXPECT_EQ(ToolkitOf({gtk + "/opt/editor/resources.pak", false, true}), Toolkit::kChromium);
  EXPECT_EQ(ToolkitOf({gtk + "/usr/lib/firefox/libxul.so", true, true}), Toolkit::kFirefox);
  EXPECT_EQ(ToolkitOf({gtk + "/usr/lib/libQt5Gui.so.5", true, true}), Toolkit::kQt);
  EXPECT_EQ(ToolkitOf({gtk + "/usr/bin/emacs-gtk", true, true}), Toolkit::kEmacs);
  EXPECT_EQ(ToolkitOf({"", true, true}), Toolkit::kUnknown);
}

TEST(ToolkitTest, ALibraryThatCannotHaveMadeTheWindowDoesNotCount) {
  const std::string both = "/usr/lib/libgtk-3.so.0\n/usr/lib/libSDL2-2.0.so.0\n";
  EXPECT_EQ(ToolkitOf({both, true, true}), Toolkit::kGtk3);
  EXPECT_EQ(ToolkitOf({both, false, true}), Toolkit::kSdl);
  EXPECT_EQ(ToolkitOf({"/usr/lib/libgtk-3.so.0", false, true}), Toolkit::kUnknown);
  EXPECT_EQ(ToolkitOf({"/usr/lib/libtk8.6.so", false, true}), Toolkit::kUnknown);
}

TEST(RouteChoiceTest, AnUnprovenRouteIsTakenOnlyByNameAndOnlyWhereNoneIsProven) {
  ipc::v1::DispatchRequest request;
  request.set_delivery(v1::DELIVERY_BACKGROUND);
  v1::Action text;
  text.mutable_type_text();
  EXPECT_EQ(BackgroundRoute(request, Toolkit::kUnknown, text), std::nullopt);
  request.set_unproven_route("sent_event");
  EXPECT_EQ(BackgroundRoute(request, Toolkit::kUnknown, text), Route::kSentEvent);
  EXPECT_EQ(BackgroundRoute(request, Toolkit::kGtk4, text), Route::kVirtualKeyboard);
}

}  // namespace
}  // namespace backseat

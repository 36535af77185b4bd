#include "input-service/macos/quartz/toolkits.h"

#include "gtest/gtest.h"

namespace backseat::quartz {
namespace {

uint8_t Toolkit(const std::string& file,
                const std::string& executable = "/App.app/Contents/MacOS/App") {
  return QuirksOf(executable, std::vector<std::string>{"/usr/lib/dyld", file}).id;
}

TEST(ToolkitsTest, ChromiumIsKnownWhateverItsFrameworkIsCalled) {
  EXPECT_EQ(Toolkit("/Code.app/Contents/Frameworks/Electron "
                    "Framework.framework/Versions/A/Electron Framework"),
            kChromium);
  EXPECT_EQ(
      Toolkit("/Arc.app/Contents/Frameworks/ArcCore.framework/Versions/A/Resources/resources.pak"),
      kChromium);
  EXPECT_EQ(Toolkit("", "/Chrome Apps/Mail.app/Contents/MacOS/app_mode_loader"), kChromium);
  EXPECT_EQ(Toolkit("/App.app/Contents/Frameworks/Sparkle.framework/Sparkle"), kCocoa);
}

TEST(ToolkitsTest, WhatNoSourceSpeaksForHasNoRouteForEvents) {
  for (const char* file :
       {"/lib/python3.13/lib-dynload/_tkinter.cpython-313-darwin.so",
        "/GIMP.app/Contents/Resources/lib/libgdk-3.0.dylib",
        "/App.app/Contents/PlugIns/platforms/libqcocoa.dylib", "/UIKit.framework/UIKit",
        "/App.app/Contents/Frameworks/libwx_osx_cocoau_core-3.2.dylib",
        "/jbr/Contents/Home/lib/libawt_lwawt.dylib"}) {
    EXPECT_EQ(Toolkit(file), 0) << file;
  }
  EXPECT_EQ(Toolkit("", "/XPCServices/com.apple.appkit.xpc.openAndSavePanelService"), 0);
  const ProvenRoutes routes = QuirksOf("/App", {}).routes;
  EXPECT_FALSE(routes.click || routes.drag || routes.wheel || routes.keys);
}

}  // namespace
}  // namespace backseat::quartz

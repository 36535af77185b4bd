#pragma once

#include <optional>
#include <vector>

#include "backseat/ipc/v1/capture.pb.h"
#include "common/model/app_filter.h"
#include "common/model/windows.h"

namespace backseat {

// The desktop at one moment, as far as it is in one caller's reach.
struct WindowList {
  std::string platform;
  bool screen_locked = false;
  bool windows_only = false;
  // The main one first.
  std::vector<v1::Display> displays;
  // Front to back, each id once.
  std::vector<WindowFacts> windows;
  // Whose windows these are.
  AppFilter apps;
  // The others, each with its identity only.
  std::vector<v1::Window> denied;

  const WindowFacts* Find(const v1::Window& identity) const {
    return FindWindow(windows, identity);
  }
};

// The one filter that every caller shares.
WindowList FilterWindows(const ipc::v1::DesktopFacts& desktop, const AppFilter& apps = {});

}  // namespace backseat

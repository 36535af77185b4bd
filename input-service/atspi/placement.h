#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "common/model/geometry.h"

// Toolkits give extents in their own units and from their own origin. What they
// say of a window, held against what the window system says, yields both.
namespace backseat::atspi {

using AppRect = RectIn<struct AppSpace>;

// Where the window system has a window.
struct WindowShape {
  std::string title;
  DesktopRect client;
  // With the window manager's frame.
  DesktopRect framed;
  // Without the shadow that the app draws itself.
  DesktopRect content;
  std::vector<DesktopRect> popups;
  // False on Wayland, where an app does not know where its windows are. Only there is the rest set.
  bool has_position = true;
  // Pixels for each of the desktop's units.
  double density = 1;
  // The popups without their shadows.
  std::vector<DesktopRect> popup_contents = {};
};

struct Placement {
  double scale = 1;
  DesktopPoint origin;
  // In pixels: how far the extents are from fitting the window in size, and in position.
  double size_error = 0;
  double position_error = 0;
  // The area of a frame that had to be assumed.
  double assumed_frame = 0;

  DesktopRect ToDesktop(const AppRect& rect) const;
  AppRect ToApp(const DesktopRect& rect) const;
};

// The mapping under which a top-level's extents are those of the window.
Placement Place(const AppRect& extents, const WindowShape& window);

struct AppWindow {
  std::string name;
  AppRect extents;
};

// Which of an app's top-levels is the window. Empty if none fits, or two fit alike.
std::optional<size_t> PickTopLevel(std::span<const AppWindow> candidates,
                                   const WindowShape& window);

}  // namespace backseat::atspi

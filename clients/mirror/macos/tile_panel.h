#pragma once

#import <AppKit/AppKit.h>

#include <functional>
#include <optional>

#include "clients/mirror/screen.h"

@class BackseatTileView;

// Everything here is for the main thread.
namespace backseat::mirror {

// AppKit's y runs up from the bottom of the first screen, and the desktop's down from its top.
DesktopRect FromAppKit(NSRect rect);

// The window of one tile. A click on it activates neither it nor its app.
class TilePanel {
 public:
  explicit TilePanel(std::function<void(const PointerEvent&)> on_pointer);
  TilePanel(const TilePanel&) = delete;
  TilePanel& operator=(const TilePanel&) = delete;
  ~TilePanel();

  NSPanel* window() const { return panel_; }
  // It shows only once it has been ordered in.
  void Show(const Sheet& sheet);

 private:
  NSPanel* panel_;
  BackseatTileView* view_;
  std::optional<DesktopRect> frame_;
};

}  // namespace backseat::mirror

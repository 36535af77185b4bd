#pragma once

#include <optional>

#include "clients/mirror/screen.h"
#include "common/x11/connection.h"

namespace backseat::mirror {

// Tells Backseat's services that a window is not for agents.
void MarkAsOurs(const x11::Connection& x, xcb_window_t window);

// The window of one tile. The window manager leaves it alone, so it never gets the focus.
class TileWindow {
 public:
  TileWindow(const x11::Connection& x, xcb_window_t parent);
  TileWindow(const TileWindow&) = delete;
  TileWindow& operator=(const TileWindow&) = delete;
  ~TileWindow();

  xcb_window_t id() const { return id_; }

  // The sheet's frame is in the parent's coordinates. Unless something `blends` the window with
  // what is under it, it is cut to the tile's outline, and has no shadow.
  void Show(const Sheet& sheet, bool blends);

 private:
  void Paint(const TileLook& look) const;
  void Shape(const Sheet& sheet, bool blends) const;

  const x11::Connection& x_;
  const xcb_window_t id_;
  const xcb_colormap_t colormap_;
  xcb_visualtype_t* visual_ = nullptr;
  uint8_t depth_ = 0;
  std::optional<Sheet> shown_;
  bool blends_ = false;
};

}  // namespace backseat::mirror

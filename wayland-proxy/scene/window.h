#pragma once

#include <deque>
#include <set>
#include <string>

#include "wayland-proxy/scene/surface.h"

namespace backseat::proxy {

// An xdg_surface, with what is known of it as a top-level window or as a popup.
struct Window : State {
  bool IsPopup() const { return role && role->type == &xdg_popup_interface; }
  // The app has drawn it.
  bool IsOpen() const { return id != 0 && surface && surface->picture; }
  // The top-level window that it belongs to, or itself. Null if that is gone.
  Window* Root();
  // Without its shadow, in its surface's units.
  Box Geometry() const;
  // The same, from the top left of its root's.
  Box Bounds() const;

  Ref<Surface> surface;
  // Its xdg_wm_base, and its xdg_toplevel or xdg_popup.
  ObjectPtr base;
  ObjectPtr role;
  // 0 until it is first drawn.
  uint64_t id = 0;
  Instant made_at;
  Box geometry;
  Box next_geometry;
  // Of a dialog or a popup.
  Ref<Window> parent;

  // It is not made at the compositor, where even a window without a picture can upset the focus.
  bool withheld = false;
  // It was withheld, and has been made there since; and the compositor is yet to answer that.
  bool adopted = false;
  bool awaits_answer = false;
  // The compositor has had its first commit, and has its picture.
  bool introduced = false;
  bool shown = false;
  // The app has had a configure since it last had no picture.
  bool configured = false;

  // Those that the app is yet to answer, each with the compositor's serial if it is not our own.
  std::deque<std::pair<uint32_t, std::optional<uint32_t>>> configures;

  // As a top-level.
  std::string app;
  std::string title;
  bool modal = false;
  bool has_foreign_owner = false;
  // What the app has said of it, for as long as the compositor lacks it.
  std::shared_ptr<Backlog> backlog;
  Box configured_size;
  // As the compositor has them, and whether the app was last told that it is active.
  std::set<uint32_t> states;
  bool told_active = false;
  uint64_t presses = 0;
  std::deque<Point> pressed_at;

  // As a popup.
  Box place;
  bool grabs = false;
};

// What the capture service reads as one picture: a window, a popup, or a subsurface that serves as
// one, as a browser's bubbles do.
struct Layer {
  uint64_t id = 0;
  // All from the top left of the top-level window.
  Box bounds;
  Box surface_box;
  std::vector<Placed> surfaces;
  bool takes_input = true;
};

// Of an open window or popup, from back to front.
std::vector<Layer> LayersOf(Window& window);

// The surface of the layers that takes a click at `point`.
std::optional<Placed> SurfaceAt(const std::vector<Layer>& layers, Point point);

// The top-level window that a surface is a part of, or null.
Window* RootOf(Surface* surface);

}  // namespace backseat::proxy

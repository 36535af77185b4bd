#pragma once

#include <array>
#include <optional>
#include <vector>

#include "common/base/clock.h"
#include "common/wayland/shared_memory.h"
#include "wayland-proxy/relay/message.h"
#include "wayland-proxy/scene/box.h"

// What the app has drawn, and where.
namespace backseat::proxy {

// The proxy's own copy of an app's buffer. The compositor is given these, so the app has each of
// its buffers back at once, even where a compositor keeps those of a covered window.
struct Picture {
  std::unique_ptr<wayland::SharedMemory> memory;
  // In pixels, without gaps between the rows.
  Box size;
  bool opaque = false;
  // Its wl_buffer.
  ObjectPtr buffer;
  // Where it is behind the app's latest buffer.
  Box stale;
};

struct RegionPart {
  Box box;
  bool added = true;
};

// What a commit applies to a surface, besides its buffer.
struct Shape {
  int scale = 1;
  uint32_t transform = WL_OUTPUT_TRANSFORM_NORMAL;
  // The viewport: x, y, width and height of what is shown, and the size that it is shown at.
  std::optional<std::array<double, 4>> source;
  Box destination;
  // Absent: all of it.
  std::optional<std::vector<RegionPart>> input;
};

struct Window;

struct Surface : State {
  // In its own units. Empty without a picture.
  Box Size() const;
  // Pixels for each unit.
  double Density() const;
  bool TakesInputAt(Point point) const;

  std::shared_ptr<Picture> picture;
  Shape shape;
  Ref<Window> window;
  // Its id as a popup, should it come to serve as one.
  uint64_t id = 0;

  // As a subsurface.
  Ref<Surface> parent;
  Point position;
  Point next_position;
  // Its subsurfaces, from back to front; the first so many lie behind it.
  std::vector<Ref<Surface>> children;
  size_t children_behind = 0;

  // The rest is on its way to the next commit, or from the last one to the compositor.
  Shape next_shape;
  std::optional<Args> attached;
  // In its units, and in the buffer's pixels.
  Box damage;
  Box buffer_damage;
  std::vector<std::shared_ptr<Picture>> pictures;
  // What the compositor is yet to be told has changed, in pixels, and by how much it has moved.
  std::optional<Box> unsent;
  Point offset;

  // Frame callbacks and presentation feedback that the proxy answers: before the commit, and after.
  std::vector<ObjectPtr> next_callbacks;
  std::vector<ObjectPtr> callbacks;
  Instant waits_since;
  // The proxy has one frame callback of its own with the compositor, which may be late with it.
  bool awaits_frame = false;
  bool is_overdue = false;
};

// How deep subsurfaces may nest, and popups.
inline constexpr int kDeepest = 32;

// A surface in its place.
struct Placed {
  Surface* surface = nullptr;
  Box box;
};

// `root` and its subsurfaces as they are shown, from back to front.
std::vector<Placed> Flatten(Surface& root, Point at);

// Draws `area` of the surfaces over `background`, into rows without gaps. Both count in pixels, of
// which a unit has `scale`.
void Draw(const std::vector<Placed>& surfaces, double scale, const Box& area, uint32_t background,
          uint32_t* pixels);

}  // namespace backseat::proxy

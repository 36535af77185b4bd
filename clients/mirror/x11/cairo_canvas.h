#pragma once

#include <cairo.h>

#include <memory>

#include "clients/mirror/tile_look.h"

namespace backseat::mirror {

struct SurfaceDeleter {
  void operator()(cairo_surface_t* surface) const { cairo_surface_destroy(surface); }
};
using Surface = std::unique_ptr<cairo_surface_t, SurfaceDeleter>;

// An image of the tile with its margin.
Surface RenderTile(const TileLook& look);

}  // namespace backseat::mirror

#pragma once

#include "clients/mirror/tile_look.h"

namespace backseat::mirror {

// Into the present graphics context: that of a flipped view, whose origin is the tile's.
void DrawTile(const TileLook& look);

}  // namespace backseat::mirror

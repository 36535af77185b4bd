#pragma once

#include <span>
#include <string>

#include "capture-service/image/pixels.h"

namespace backseat::capture {

struct Mark {
  PixelRect bounds;
  // "e" and digits. Other characters are left blank.
  std::string label;
};

// Outlines each mark that touches the picture, and puts its label at a corner where it hides no
// other label, if there is one. Lines and the dots of letters are `pen` pixels thick.
void DrawMarks(const Pixels& picture, std::span<const Mark> marks, int pen);

}  // namespace backseat::capture

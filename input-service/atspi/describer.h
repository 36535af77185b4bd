#pragma once

#include <span>
#include <vector>

#include "input-service/atspi/app_directory.h"
#include "input-service/atspi/paddings.h"
#include "input-service/atspi/page_members.h"
#include "input-service/atspi/placement.h"
#include "input-service/elements/accessibility.h"

namespace backseat::atspi {

// What describing the elements of one window takes.
struct TreeContext {
  Toolkit toolkit = Toolkit::kOther;
  bool keeps_old_places = false;
  // The app's name on the bus.
  std::string app_name;
  WindowShape shape;
  Placement placement;
  std::vector<Handle> roots;
  // What LibreOffice draws itself is off by its menu bar until a pointer has moved over it.
  DesktopPoint content_shift;
  PageMembers pages;
  Paddings paddings;
  // Each is used once.
  BulkItems read_ahead;

  // Chromium's pages count in pixels, whatever the rest of its window counts in.
  Placement InPixels() const { return {.scale = 1 / shape.density, .origin = placement.origin}; }

  // As in MisplacedPopups.
  bool MisplacesPopups() const {
    return !shape.has_position && !shape.popups.empty() &&
           (toolkit == Toolkit::kGtk3 || toolkit == Toolkit::kQt ||
            toolkit == Toolkit::kLibreOffice);
  }
};

// AccessibleWindow::Describe. All calls are in flight together, and each answer
// decides what more is asked of its element.
absl::StatusOr<std::vector<std::optional<Facts>>> DescribeElements(Bus& bus, TreeContext& context,
                                                                   std::span<const Handle> handles,
                                                                   Detail detail, Instant deadline);

}  // namespace backseat::atspi

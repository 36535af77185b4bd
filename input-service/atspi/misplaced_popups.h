#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "input-service/atspi/bus.h"
#include "input-service/atspi/placement.h"
#include "input-service/elements/accessibility.h"

namespace backseat::atspi {

// On Wayland, the compositor places a popup, and some toolkits do not take note of where.
class MisplacedPopups {
 public:
  MisplacedPopups(Bus& bus, const WindowShape& shape) : bus_(bus), shape_(shape) {}

  // Queues the calls that the corrections need to have been answered.
  void AskAbout(const BusObject& object);
  // GTK 3 is right only about an element's place within its own popup, and this finds which that
  // is. It takes the bounds from what is on a popup that cannot be found.
  void CorrectGtk3(const BusObject& object, Facts& facts) const;
  // Qt believes a menu or a list to be where it asked for it, though it may have been slid.
  void CorrectQt(const BusObject& object, const Placement& placement, Facts& facts) const;

 private:
  struct Link {
    std::string parent;
    std::string role;
    std::optional<AppRect> on_screen;
    std::optional<AppRect> in_window;

    // Where GTK believes its window or popup to be. That of a window is 0,0.
    std::optional<std::pair<double, double>> Origin() const;
  };

  // From the element up.
  std::vector<const Link*> LineOf(const BusObject& object) const;
  // 0 in the window itself, 1 on a popup of that, and so on.
  static size_t DepthOf(const std::vector<const Link*>& line, bool is_item);

  Bus& bus_;
  const WindowShape& shape_;
  std::map<std::string, Link> links_;
};

}  // namespace backseat::atspi

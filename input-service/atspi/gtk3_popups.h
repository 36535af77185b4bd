#pragma once

#include <map>
#include <optional>
#include <string>

#include "input-service/atspi/bus.h"
#include "input-service/atspi/placement.h"
#include "input-service/elements/accessibility.h"

namespace backseat::atspi {

// On Wayland, GTK 3 does not know where its popups are. It is right only about an element's place
// within its own popup, and this finds which that is.
class Gtk3Popups {
 public:
  Gtk3Popups(Bus& bus, const WindowShape& shape) : bus_(bus), shape_(shape) {}

  // Queues the calls that Correct needs to have been answered.
  void AskAbout(const BusObject& object);
  // Takes the bounds from what is on a popup that cannot be found.
  void Correct(const BusObject& object, Facts& facts) const;

 private:
  struct Link {
    std::string parent;
    std::string role;
    std::optional<AppRect> on_screen;
    std::optional<AppRect> in_window;

    // Where GTK believes its window or popup to be. That of a window is 0,0.
    std::optional<std::pair<double, double>> Origin() const;
  };

  // 0 in the window itself, 1 on a popup of that, and so on.
  size_t DepthOf(const Link& element, bool is_item) const;

  Bus& bus_;
  const WindowShape& shape_;
  std::map<std::string, Link> links_;
};

}  // namespace backseat::atspi

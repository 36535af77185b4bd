#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "input-service/atspi/reference.h"

namespace backseat::atspi {

// GTK 4 describes a popover, and all in it, as if it lay at the corner of the
// widget that owns it, or from 4.14 on only near its place. This finds the popup
// window that it really is.
class Popovers {
 public:
  Popovers(Bus& bus, const Placement& placement, const std::vector<DesktopRect>& popups,
           bool sized_as_popups)
      : bus_(bus), placement_(placement), popups_(popups), sized_as_popups_(sized_as_popups) {}

  // Queues the calls that Correct needs to have been answered.
  void AskAbout(const BusObject& object);
  // Takes the bounds from what is on a menu that is none of the popups.
  void Correct(const BusObject& object, Facts& facts) const;

 private:
  struct Link {
    std::string parent;
    std::optional<DesktopRect> bounds;
    bool is_menu = false;
    // Known only if they are sized as popups.
    bool is_popover = false;
  };

  // From the element up.
  std::vector<const Link*> LineOf(const std::string& path) const;

  Bus& bus_;
  const Placement& placement_;
  // Front to back.
  const std::vector<DesktopRect>& popups_;
  // As from GTK 4.14 on. Before, a popover has the size of its content.
  const bool sized_as_popups_;
  std::map<std::string, Link> links_;
};

}  // namespace backseat::atspi

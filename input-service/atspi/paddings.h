#pragma once

#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "input-service/atspi/reference.h"

namespace backseat::atspi {

using AppOffset = PointIn<struct AppSpace>;

// The left and top padding that would make `children` fill `holder`, as far as that is plausible.
// Each rectangle is from the corner of its own parent's content.
AppOffset EstimatePadding(const AppRect& holder, std::span<const AppRect> children);

// From 4.14 on, GTK adds up the places of a widget and its ancestors without their padding, which
// no call tells. This estimates it from the room that each ancestor's children leave.
class Paddings {
 public:
  // What a walk down the tree learns anyway.
  void NoteChild(const BusObject& parent, const BusObject& child);
  // Queues the calls, if any, that Around needs to have been answered.
  void AskAbout(Bus& bus, const BusObject& object, bool has_popups);
  // What the object's extents lack, within its window or popover.
  AppOffset Around(const BusObject& object) const;

 private:
  struct Link {
    std::string parent;
    bool asked_parent = false;
    bool asked_place = false;
    bool asked_children = false;
    bool is_popover = false;
    std::optional<AppRect> place;
    // The first and the last few.
    std::vector<const Link*> children;
  };

  Link& AskPlace(Bus& bus, const BusObject& object, bool has_popups);
  void AskAboutHolder(Bus& bus, const BusObject& holder, bool has_popups);

  std::unordered_map<std::string, Link> links_;
};

}  // namespace backseat::atspi

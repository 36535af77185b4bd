#pragma once

#include <string>
#include <unordered_map>

#include "input-service/atspi/bus.h"

namespace backseat::atspi {

// Knows which of Chromium's elements belong to a page. It gives their extents in
// pixels, and those of its own controls in scaled units.
class PageMembers {
 public:
  // What a walk down the tree learns anyway.
  void NoteChild(const BusObject& parent, const BusObject& child);
  // Queues the calls, if any, that Contains needs to have been answered.
  void AskAbout(Bus& bus, const BusObject& object, bool is_document);
  bool Contains(const BusObject& object) const;

 private:
  struct Link {
    std::string parent;
    bool is_document = false;
  };

  std::unordered_map<std::string, Link> links_;
};

}  // namespace backseat::atspi

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "input-service/elements/element_step.h"
#include "input-service/elements/rival_pages.h"

namespace backseat {

// Tells what a pointer would meet in an element's place.
class Covers {
 public:
  Covers(ElementStep& step, const Facts& element);

  // Mentions what lies over the element at the point, if anything is known to.
  std::optional<std::string> At(DesktopPoint point);

 private:
  bool IsOn(const DesktopRect& popup) const;
  // Each gives the outermost element of the cover, which may be an ancestor that hides it.
  std::optional<Handle> ByOrder(DesktopPoint point, size_t from, bool first_on_top);
  std::optional<Handle> ByAsking(const Handle& within, DesktopPoint point);
  bool IsPartOfIt(const std::vector<Facts>& hit, size_t shared) const;
  std::string Describe(const Handle& cover);

  ElementStep& step_;
  // The element, then its ancestors.
  std::vector<Facts> line_;
  // The outermost document among them.
  std::optional<Handle> page_;
  RivalPages rivals_;
  bool found_cover_ = false;
};

}  // namespace backseat

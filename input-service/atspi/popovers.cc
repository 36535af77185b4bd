#include "input-service/atspi/popovers.h"

#include <algorithm>
#include <cmath>

#include "input-service/atspi/atspi_names.h"

namespace backseat::atspi {
namespace {

constexpr double kMenuSlack = 12;

// Whether a popup has the length of a popover with padding at one end or both.
bool Spans(double popup, double padding, double content, double slack) {
  constexpr double kMostPadding = 64;
  return padding >= 0 && padding <= kMostPadding &&
         (std::abs(popup - content - padding) <= slack ||
          std::abs(popup - content - (2 * padding)) <= slack);
}

}  // namespace

// NOLINTNEXTLINE(misc-no-recursion): each call runs after the one before has returned.
void Popovers::AskAbout(const BusObject& object) {
  const auto [entry, is_new] = links_.try_emplace(object.path);
  if (!is_new) return;
  Link& link = entry->second;
  AskExtents(bus_, Toolkit::kGtk4, object, [this, &link](const AppRect& extents) {
    link.bounds = placement_.ToDesktop(extents);
  });
  bus_.Call(object, atspi::kAccessible, "GetRole", [&link](Message& reply) {
    link.is_menu = absl::string_view(RoleOf(reply.Integer()).aria) == "menu";
  });
  if (sized_as_popups_) {
    bus_.Call(object, atspi::kComponent, "GetLayer",
              [&link](Message& reply) { link.is_popover = reply.Integer() == kPopupLayer; });
  }
  bus_.Get(object, atspi::kAccessible, "Parent", [this, &link](Message& reply) {
    const BusObject parent = reply.Object();
    if (!IsObject(parent) || parent.path == atspi::kRootPath) return;
    link.parent = parent.path;
    AskAbout(parent);
  });
}

std::vector<const Popovers::Link*> Popovers::LineOf(const std::string& path) const {
  std::vector<const Link*> line;
  for (auto link = links_.find(path); link != links_.end() && line.size() < links_.size();
       link = links_.find(link->second.parent)) {
    line.push_back(&link->second);
  }
  return line;
}

void Popovers::Correct(const BusObject& object, Facts& facts) const {
  const std::vector<const Link*> line = LineOf(object.path);
  std::vector<DesktopRect> unclaimed(popups_.rbegin(), popups_.rend());
  DesktopPoint shift;
  // From the window down, as a menu is behind its submenu.
  for (size_t i = line.size(); i-- > 1;) {
    const std::optional<DesktopRect>& own = line[i - 1]->bounds;
    // What the popup's corner is said to be the corner of.
    const std::optional<DesktopRect>& owner = sized_as_popups_ ? own : line[i]->bounds;
    if (!own || !owner || (sized_as_popups_ && !line[i - 1]->is_popover)) continue;
    // A theme may give a submenu a margin. Any other widget could fit by chance.
    const double slack = (line[i - 1]->is_menu ? kMenuSlack : 1) * placement_.scale;
    const auto popup = std::ranges::find_if(unclaimed, [&](const DesktopRect& rect) {
      return Spans(rect.width, own->x - owner->x, own->width, slack) &&
             Spans(rect.height, own->y - owner->y, own->height, slack);
    });
    if (popup == unclaimed.end()) {
      if (line[i - 1]->is_menu) facts.bounds.reset();
      continue;
    }
    shift = {popup->x - owner->x, popup->y - owner->y};
    facts.floats |= i == 1;
    unclaimed.erase(popup);
    // Its content could pass for a submenu of the same size.
    --i;
  }
  if (facts.bounds) {
    facts.bounds->x += shift.x;
    facts.bounds->y += shift.y;
  }
}

}  // namespace backseat::atspi

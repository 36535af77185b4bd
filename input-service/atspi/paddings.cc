#include "input-service/atspi/paddings.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "input-service/atspi/atspi_names.h"

namespace backseat::atspi {
namespace {

constexpr size_t kChildrenAtEachEnd = 8;

// In the app's units. More room than this is taken for an unfilled part: where something confirms
// that it is padding, where nothing does, and where the other axis has no room at all.
constexpr double kMostConfirmed = 64;
constexpr double kMostPlain = 20;
constexpr double kMostOnOneAxis = 8;
// So little is assumed for an unfilled axis, if the other has it.
constexpr double kMostLent = 6;

// What the children leave at each end of one axis.
struct Room {
  double size = 0;
  // Several children have just the same span, so they fill the axis.
  bool filled = false;

  bool IsPadding(const Room& other) const {
    const bool confirmed = filled || std::abs(size - other.size) <= 1;
    const double unconfirmed = other.size < 1 ? kMostOnOneAxis : kMostPlain;
    return size >= 0 && size <= (confirmed ? kMostConfirmed : unconfirmed);
  }

  double Padding(const Room& other) const {
    if (IsPadding(other)) return std::floor(size);
    const bool lends = other.IsPadding(*this) && (other.filled || other.size <= kMostLent);
    return lends && size > other.size ? std::floor(other.size) : 0;
  }
};

Room RoomAlong(double length, double start, double span, bool filled) {
  const double after = length - start - span;
  // Margins are alike at both ends, so a larger gap at the start is no margin.
  return {(after < start && after >= 0 ? after : after - start) / 2, filled};
}

}  // namespace

AppOffset EstimatePadding(const AppRect& holder, std::span<const AppRect> children) {
  if (children.empty()) return {};
  // A page is no widget, and has its child's place, which is so counted twice.
  if (children.size() == 1 && children.front() == holder) return {-holder.x, -holder.y};
  AppRect all;
  for (const AppRect& child : children) all = all.Union(child);
  const auto all_have = [&](double AppRect::* side) {
    return children.size() > 1 && std::ranges::all_of(children, [&](const AppRect& one) {
             return one.*side == all.*side;
           });
  };
  const Room across = RoomAlong(holder.width, all.x, all.width, all_have(&AppRect::width));
  const Room down = RoomAlong(holder.height, all.y, all.height, all_have(&AppRect::height));
  return {across.Padding(down), down.Padding(across)};
}

void Paddings::NoteChild(const BusObject& parent, const BusObject& child) {
  links_[child.path].parent = parent.path;
}

// NOLINTBEGIN(misc-no-recursion): each link is asked about once.
void Paddings::AskAbout(Bus& bus, const BusObject& object, bool has_popups) {
  Link& link = links_[object.path];
  if (has_popups) AskPlace(bus, object, has_popups);
  if (std::exchange(link.asked_parent, true)) return;
  if (!link.parent.empty()) {
    AskAboutHolder(bus, {object.name, link.parent}, has_popups);
    return;
  }
  bus.Get(object, kAccessible, "Parent", [this, &bus, &link, has_popups](Message& reply) {
    const BusObject parent = reply.Object();
    if (!IsObject(parent) || parent.path == kRootPath) return;
    link.parent = parent.path;
    AskAboutHolder(bus, parent, has_popups);
  });
}

void Paddings::AskAboutHolder(Bus& bus, const BusObject& holder, bool has_popups) {
  Link& link = AskPlace(bus, holder, has_popups);
  if (std::exchange(link.asked_children, true)) return;
  bus.Call(holder, kAccessible, "GetChildren", [this, &bus, &link, has_popups](Message& reply) {
    std::vector<BusObject> all;
    reply.Each([&] { all.push_back(reply.Object()); });
    for (size_t i = 0; i < all.size(); ++i) {
      if (i >= kChildrenAtEachEnd && i + kChildrenAtEachEnd < all.size()) continue;
      link.children.push_back(&AskPlace(bus, all[i], has_popups));
    }
  });
  AskAbout(bus, holder, has_popups);
}
// NOLINTEND(misc-no-recursion)

Paddings::Link& Paddings::AskPlace(Bus& bus, const BusObject& object, bool has_popups) {
  Link& link = links_[object.path];
  if (std::exchange(link.asked_place, true)) return link;
  AskExtents(bus, kParentCoordinates, object, [&link](const AppRect& rect) { link.place = rect; });
  if (has_popups) {
    bus.Call(object, kComponent, "GetLayer",
             [&link](Message& reply) { link.is_popover = reply.Integer() == kPopupLayer; });
  }
  return link;
}

AppOffset Paddings::Around(const BusObject& object) const {
  AppOffset sum;
  auto link = links_.find(object.path);
  for (size_t steps = 0; link != links_.end() && steps < links_.size(); ++steps) {
    if (link->second.is_popover) break;
    const Link& own = link->second;
    // The place of a window or popover is known otherwise.
    if (steps > 0 && !own.parent.empty() && own.place) {
      std::vector<AppRect> children;
      for (const Link* child : own.children) {
        if (child->place && !child->is_popover) children.push_back(*child->place);
      }
      const AppOffset padding = EstimatePadding(*own.place, children);
      sum = {sum.x + padding.x, sum.y + padding.y};
    }
    link = links_.find(own.parent);
  }
  return sum;
}

}  // namespace backseat::atspi

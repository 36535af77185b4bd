#include "input-service/atspi/gtk3_popups.h"

#include <set>

#include "input-service/atspi/atspi_names.h"
#include "input-service/atspi/reference.h"
#include "input-service/atspi/vocabulary.h"

namespace backseat::atspi {

std::optional<std::pair<double, double>> Gtk3Popups::Link::Origin() const {
  if (!on_screen || !in_window) return std::nullopt;
  return std::pair(on_screen->x - in_window->x, on_screen->y - in_window->y);
}

// NOLINTNEXTLINE(misc-no-recursion): each call runs after the one before has returned.
void Gtk3Popups::AskAbout(const BusObject& object) {
  const auto [entry, is_new] = links_.try_emplace(object.path);
  if (!is_new) return;
  Link& link = entry->second;
  AskExtents(bus_, Toolkit::kGtk3, object, [&link](const AppRect& rect) { link.on_screen = rect; });
  // GTK 4 is asked in the window's coordinates.
  AskExtents(bus_, Toolkit::kGtk4, object, [&link](const AppRect& rect) { link.in_window = rect; });
  bus_.Call(object, kAccessible, "GetRole",
            [&link](Message& reply) { link.role = RoleOf(reply.Integer()).native; });
  bus_.Get(object, kAccessible, "Parent", [this, &link](Message& reply) {
    const BusObject parent = reply.Object();
    if (!IsObject(parent) || parent.path == kRootPath) return;
    link.parent = parent.path;
    AskAbout(parent);
  });
}

size_t Gtk3Popups::DepthOf(const Link& element, bool is_item) const {
  std::set<std::pair<double, double>> origins;
  const Link* link = &element;
  for (size_t steps = 0; steps < links_.size(); ++steps) {
    if (const auto origin = link->Origin(); origin && *origin != std::pair(0.0, 0.0))
      origins.insert(*origin);
    const auto parent = links_.find(link->parent);
    if (parent == links_.end()) break;
    // GTK may believe a popup to be at 0,0 too.
    if (link == &element) is_item = is_item && parent->second.role == "menu";
    link = &parent->second;
  }
  return std::max<size_t>(origins.size(), is_item ? 1 : 0);
}

void Gtk3Popups::Correct(const BusObject& object, Facts& facts) const {
  const auto found = links_.find(object.path);
  if (found == links_.end() || !found->second.in_window || !facts.bounds) return;
  const bool is_item = facts.role.starts_with("menuitem");
  const size_t depth = DepthOf(found->second, is_item);
  if (depth == 0) return;
  const AppRect& own = *found->second.in_window;
  std::vector<size_t> fitting;
  for (size_t i = 0; i < shape_.popups.size(); ++i) {
    const double room = shape_.popup_contents[i].width;
    if (is_item ? std::abs(own.width - room) <= 2 : own.width <= shape_.popups[i].width)
      fitting.push_back(i);
  }
  // They run from front to back, so a submenu comes before its menu.
  const size_t index = fitting.size() == 1 ? fitting.front() : shape_.popups.size() - depth;
  facts.bounds.reset();
  if (index >= shape_.popups.size()) return;
  facts.bounds =
      Placement{.origin = {shape_.popups[index].x, shape_.popups[index].y}}.ToDesktop(own);
}

}  // namespace backseat::atspi

#include "input-service/atspi/misplaced_popups.h"

#include <cmath>
#include <set>

#include "input-service/atspi/atspi_names.h"
#include "input-service/atspi/reference.h"
#include "input-service/atspi/vocabulary.h"

namespace backseat::atspi {
namespace {

bool IsAsLarge(const DesktopRect& popup, const DesktopRect& content) {
  constexpr double kBorders = 4;
  return std::abs(popup.width - content.width) <= kBorders &&
         std::abs(popup.height - content.height) <= kBorders;
}

}  // namespace

std::optional<std::pair<double, double>> MisplacedPopups::Link::Origin() const {
  if (!on_screen || !in_window) return std::nullopt;
  return std::pair(on_screen->x - in_window->x, on_screen->y - in_window->y);
}

// NOLINTNEXTLINE(misc-no-recursion): each call runs after the one before has returned.
void MisplacedPopups::AskAbout(const BusObject& object) {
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

auto MisplacedPopups::LineOf(const BusObject& object) const -> std::vector<const Link*> {
  std::vector<const Link*> line;
  for (auto found = links_.find(object.path); found != links_.end() && line.size() < links_.size();
       found = links_.find(found->second.parent)) {
    line.push_back(&found->second);
  }
  return line;
}

size_t MisplacedPopups::DepthOf(const std::vector<const Link*>& line, bool is_item) {
  std::set<std::pair<double, double>> origins;
  for (const Link* link : line) {
    if (const auto origin = link->Origin(); origin && *origin != std::pair(0.0, 0.0))
      origins.insert(*origin);
  }
  // GTK may believe a popup to be at 0,0 too.
  const bool is_on_menu = is_item && (line.size() == 1 || line[1]->role == "menu");
  return std::max<size_t>(origins.size(), is_on_menu ? 1 : 0);
}

void MisplacedPopups::CorrectQt(const BusObject& object, const Placement& placement,
                                Facts& facts) const {
  if (!facts.bounds) return;
  for (const Link* link : LineOf(object)) {
    if (!link->on_screen || (link->role != "popup menu" && link->role != "list")) continue;
    const DesktopRect believed = placement.ToDesktop(*link->on_screen);
    std::vector<DesktopPoint> slides;
    for (const DesktopRect& popup : shape_.popup_contents) {
      if (!IsAsLarge(popup, believed)) continue;
      slides.push_back(
          {popup.Center().x - believed.Center().x, popup.Center().y - believed.Center().y});
    }
    if (slides.empty()) continue;
    const DesktopPoint slide =
        std::ranges::min(slides, {}, [](DesktopPoint one) { return std::hypot(one.x, one.y); });
    facts.bounds->x += slide.x;
    facts.bounds->y += slide.y;
    return;
  }
}

void MisplacedPopups::CorrectGtk3(const BusObject& object, Facts& facts) const {
  const std::vector<const Link*> line = LineOf(object);
  if (line.empty() || !line.front()->in_window || !facts.bounds) return;
  const bool is_item = facts.role.starts_with("menuitem");
  const size_t depth = DepthOf(line, is_item);
  if (depth == 0) return;
  const AppRect& own = *line.front()->in_window;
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

#include "input-service/atspi/placement.h"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace backseat::atspi {
namespace {

// What rounding to whole units of the app may cost, in those units.
constexpr double kRounding = 2;
// Pixels by which a window of another name may be off, and still be the one.
constexpr double kNear = 8;
// In the app's units. A stack of windows has the title bar of each.
constexpr double kWidestFrame = 256;

Placement PlaceOn(const AppRect& extents, const DesktopRect& box) {
  Placement placement;
  if (!extents.empty()) {
    const double exact = box.width / extents.width;
    const double usual = std::max(1.0, std::round(exact * 4) / 4);
    const auto error = [&](double scale) {
      return std::abs((extents.width * scale) - box.width) +
             std::abs((extents.height * scale) - box.height);
    };
    // An odd scale must fit clearly better than a usual one.
    const bool odd = error(usual) > 2 * kRounding * usual && error(exact) <= kRounding * exact;
    placement.scale = odd ? exact : usual;
    placement.size_error = error(placement.scale) + (odd ? kRounding : 0);
  }
  const DesktopPoint origin{box.x - (extents.x * placement.scale),
                            box.y - (extents.y * placement.scale)};
  placement.position_error = std::abs(origin.x) + std::abs(origin.y);
  placement.origin = origin;
  return placement;
}

// Where it cannot draw a shadow, GTK 4 draws an even border, and tells nobody how wide.
DesktopRect InsideBorder(const AppRect& extents, const DesktopRect& box) {
  if (extents.empty() || extents.x != 0 || extents.y != 0) return box;
  const double scale = std::round(box.width / extents.width);
  const double border = (box.width - (extents.width * scale)) / 2;
  const DesktopRect inside{box.x + border, box.y + border, box.width - (2 * border),
                           box.height - (2 * border)};
  const bool fits =
      border > 0 && border <= kNear * scale && inside.height == extents.height * scale;
  return fits ? inside : box;
}

// Extents that enclose the window include a frame, of which the window manager may tell nothing.
std::optional<Placement> InUnknownFrame(const AppRect& extents, const DesktopRect& client) {
  if (extents.empty()) return std::nullopt;
  Placement placement{.scale = std::max(1.0, std::round(4 * client.width / extents.width) / 4),
                      .size_error = 2 * kRounding};
  const DesktopRect frame = placement.ToDesktop(extents);
  placement.assumed_frame = frame.Area() - client.Area();
  const auto is_margin = [&](double margin) {
    return margin > -placement.scale && margin <= kWidestFrame * placement.scale;
  };
  const bool encloses = is_margin(client.x - frame.x) && is_margin(client.y - frame.y) &&
                        is_margin(frame.right() - client.right()) &&
                        is_margin(frame.bottom() - client.bottom());
  return encloses ? std::optional(placement) : std::nullopt;
}

// On Wayland, Qt may draw a title bar and a border, which its extents leave out.
DesktopRect BelowTitleBar(const AppRect& extents, const DesktopRect& box) {
  constexpr double kTallestTitleBar = 64;
  const double border = (box.width - extents.width) / 2;
  const double title = box.height - extents.height - border;
  if (border < 0 || border > kNear || title < 0 || title > kTallestTitleBar) return box;
  return {box.x + border, box.y + title, extents.width, extents.height};
}

}  // namespace

DesktopRect Placement::ToDesktop(const AppRect& rect) const {
  return {origin.x + (rect.x * scale), origin.y + (rect.y * scale), rect.width * scale,
          rect.height * scale};
}

AppRect Placement::ToApp(const DesktopRect& rect) const {
  return {(rect.x - origin.x) / scale, (rect.y - origin.y) / scale, rect.width / scale,
          rect.height / scale};
}

Placement Place(const AppRect& extents, const WindowShape& window) {
  std::vector<Placement> placements = {PlaceOn(extents, InsideBorder(extents, window.content)),
                                       PlaceOn(extents, window.client),
                                       PlaceOn(extents, window.framed)};
  if (!window.has_position)
    placements.push_back(PlaceOn(extents, BelowTitleBar(extents, window.content)));
  if (const auto framed = InUnknownFrame(extents, window.client)) placements.push_back(*framed);
  return std::ranges::min(placements, {}, [](const Placement& placement) {
    return std::pair(placement.size_error, placement.position_error);
  });
}

std::optional<size_t> PickTopLevel(std::span<const AppWindow> candidates,
                                   const WindowShape& window) {
  // Lower is better. Browsers add to the title, and a title may be newer than a name.
  using Rank = std::tuple<int, bool, double, double>;
  std::vector<std::pair<Rank, size_t>> ranked;
  for (size_t i = 0; i < candidates.size(); ++i) {
    const AppWindow& candidate = candidates[i];
    const Placement placement = Place(candidate.extents, window);
    const bool sized =
        !candidate.extents.empty() && placement.size_error <= kNear * placement.scale;
    const bool placed = sized && placement.position_error <= kNear * placement.scale;
    const bool named = !window.title.empty() && candidate.name.starts_with(window.title);
    if (!sized && !named) continue;
    const int misses = (sized ? 0 : 1) + (placed ? 0 : 1) + (named ? 0 : 1);
    ranked.push_back({{misses, candidate.name != window.title, placement.assumed_frame,
                       placed ? placement.position_error : 0},
                      i});
  }
  std::ranges::sort(ranked);
  if (ranked.empty() || (ranked.size() > 1 && ranked[0].first == ranked[1].first)) {
    return std::nullopt;
  }
  return ranked.front().second;
}

}  // namespace backseat::atspi

#include "common/x11/popups.h"

#include <algorithm>
#include <cmath>

namespace backseat::x11 {

double Gap(const DesktopRect& a, const DesktopRect& b) {
  return std::hypot(std::max({0.0, a.x - b.right(), b.x - a.right()}),
                    std::max({0.0, a.y - b.bottom(), b.y - a.bottom()}));
}

// Toolkits keep tiny or far-off override-redirect windows mapped, to hold grabs and selections.
bool IsOpenPopup(const TopLevel& window) {
  const DesktopRect& bounds = window.bounds;
  return window.IsPopup() && window.type != WindowType::kFurniture && window.shown &&
         !window.input_only && !window.ours && window.opacity > 0.01 && bounds.width > 2 &&
         bounds.height > 2 && bounds.right() > 0 && bounds.bottom() > 0;
}

bool SameApp(const TopLevel& a, const TopLevel& b) {
  return a.x_client == b.x_client || (a.process.pid != 0 && a.process == b.process);
}

const TopLevel* OwnerOfPopup(std::span<const TopLevel> windows, const TopLevel& popup) {
  const TopLevel* link = &popup;
  // The count ends a chain that loops.
  for (size_t hops = 0; hops < windows.size(); ++hops) {
    const TopLevel* parent = FindTopLevel(windows, link->transient_for);
    if (parent == nullptr || !SameApp(*parent, popup) || !parent->shown) break;
    if (!parent->IsPopup()) return parent;
    link = parent;
  }
  const TopLevel* nearest = nullptr;
  for (const TopLevel& window : windows) {
    if (window.IsPopup() || !window.shown || window.input_only || !SameApp(window, popup)) continue;
    if (nearest == nullptr ||
        Gap(window.bounds, link->bounds) < Gap(nearest->bounds, link->bounds)) {
      nearest = &window;
    }
  }
  return nearest;
}

std::vector<TopLevel> PopupsOf(std::span<const TopLevel> windows, const TopLevel& window) {
  std::vector<TopLevel> popups;
  for (const TopLevel& candidate : windows) {
    if (!IsOpenPopup(candidate) || !SameApp(candidate, window)) continue;
    const TopLevel* owner = OwnerOfPopup(windows, candidate);
    if (owner != nullptr && owner->id == window.id) popups.push_back(candidate);
  }
  return popups;
}

}  // namespace backseat::x11

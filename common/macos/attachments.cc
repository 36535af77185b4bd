#include "common/macos/attachments.h"

#include <algorithm>
#include <cmath>

namespace backseat::window_list {
namespace {

// In points. A title bar with a toolbar and tabs is no taller.
constexpr double kTallestTitleBar = 120;
// The smallest alert is larger.
constexpr double kNarrowestSheet = 200;
constexpr double kShortestSheet = 80;

const ListedWindow* ParentOf(std::span<const ListedWindow> windows, const ListedWindow& window) {
  const ListedWindow* parent = FindWindow(windows, window.parent_id);
  return parent != nullptr && parent->id != window.id &&
                 (parent->pid == window.pid || IsServicePanel(window))
             ? parent
             : nullptr;
}

// The list does not mark sheets, but AppKit places every one alike: in the middle from side to
// side, and either in the middle of the content or, if it is too tall for that, under the title
// bar.
bool LiesLikeASheet(const DesktopRect& child, const DesktopRect& parent) {
  if (child.width < kNarrowestSheet || child.height < kShortestSheet || child == parent ||
      std::abs(child.Center().x - parent.Center().x) > 1) {
    return false;
  }
  const double below_middle = child.Center().y - parent.Center().y;
  const double below_top = child.y - parent.y;
  return below_middle >= -1 && (below_middle <= kTallestTitleBar / 2 ||
                                (below_top >= 0 && below_top <= kTallestTitleBar));
}

const ListedWindow* WindowBeneath(std::span<const ListedWindow> windows,
                                  const ListedWindow& panel) {
  for (bool behind = false; const ListedWindow& other : windows) {
    if (behind && IsVisible(panel) && IsVisible(other) && !other.ours &&
        other.layer >= kNormalLayer && other.layer <= kModalPanelLayer &&
        !other.bounds.Intersection(panel.bounds).empty())
      return &other;
    behind = behind || other.id == panel.id;
  }
  return nullptr;
}

bool IsMenuOrHint(Role role) { return role == Role::kMenu || role == Role::kHint; }

bool IsPartOf(std::span<const ListedWindow> windows, const ListedWindow& part, uint32_t whole) {
  const ListedWindow* owner = OwnerOf(windows, part);
  // The count ends a chain that loops.
  for (size_t hops = 0; owner != nullptr && hops < windows.size(); ++hops) {
    if (owner->id == whole) return true;
    owner = OwnerOf(windows, *owner);
  }
  return false;
}

}  // namespace

bool IsVisible(const ListedWindow& window) {
  return window.shown && window.alpha > 0.01 && window.bounds.width > 2 && window.bounds.height > 2;
}

bool IsServicePanel(const ListedWindow& window) {
  return window.executable.ends_with("openAndSavePanelService") &&
         window.layer <= kModalPanelLayer && window.bounds.width >= kNarrowestSheet &&
         window.bounds.height >= kShortestSheet;
}

Role RoleOf(std::span<const ListedWindow> windows, const ListedWindow& window) {
  if (IsServicePanel(window)) return Role::kSheet;
  if (window.layer == kMenuLayer) return Role::kMenu;
  if (window.layer > kMenuLayer && window.layer <= kDraggingLayer) return Role::kHint;
  if (const ListedWindow* parent = ParentOf(windows, window)) {
    // What is attached behind a window, such as a border, is none.
    const bool sheet = FindWindow(windows, window.id) < parent && window.layer == parent->layer &&
                       LiesLikeASheet(window.bounds, parent->bounds);
    return sheet ? Role::kSheet : Role::kPopover;
  }
  return window.layer == kModalPanelLayer ? Role::kModalPanel : Role::kWindow;
}

const ListedWindow* OwnerOf(std::span<const ListedWindow> windows, const ListedWindow& window) {
  if (const ListedWindow* parent = ParentOf(windows, window)) return parent;
  if (IsServicePanel(window)) return WindowBeneath(windows, window);
  if (!IsMenuOrHint(RoleOf(windows, window))) return nullptr;
  // A submenu may reach past its window, but touches the menu that it opened from, which is behind.
  DesktopRect reach = window.bounds;
  bool behind = false;
  for (const ListedWindow& other : windows) {
    const DesktopRect near{reach.x - 1, reach.y, reach.width + 2, reach.height};
    if (behind && other.pid == window.pid && other.layer == kMenuLayer && IsVisible(other) &&
        !other.bounds.Intersection(near).empty()) {
      reach = other.bounds;
    }
    behind = behind || other.id == window.id;
  }
  const ListedWindow* frontmost = nullptr;
  for (const ListedWindow& other : windows) {
    const bool ordinary = other.layer >= kNormalLayer && other.layer <= kModalPanelLayer;
    if (other.pid != window.pid || !ordinary || !IsVisible(other)) continue;
    if (!other.bounds.Intersection(reach).empty()) return &other;
    // A floating palette is in front, but the menu bar's menus are not about it.
    const bool floats = other.layer != kNormalLayer && other.layer != kModalPanelLayer;
    if (frontmost == nullptr && !floats) frontmost = &other;
  }
  return frontmost;
}

std::vector<ListedWindow> AttachmentsOf(std::span<const ListedWindow> windows,
                                        const ListedWindow& window) {
  std::vector<ListedWindow> attachments;
  for (const ListedWindow& other : windows) {
    // What is attached behind a window, such as a shadow, does not cover it.
    if (other.id == window.id) break;
    if (other.ours) continue;
    if (other.pid == window.pid && IsVisible(other) && IsPartOf(windows, other, window.id)) {
      attachments.push_back(other);
    }
  }
  return attachments;
}

WindowFacts FactsOf(const ListedWindow& window, std::span<const ListedWindow> windows) {
  const Role role = RoleOf(windows, window);
  const ListedWindow* owner = OwnerOf(windows, window);
  const bool modal = IsVisible(window) && (role == Role::kModalPanel || role == Role::kSheet);

  WindowFacts facts;
  v1::Window& described = *facts.mutable_window();
  described.set_id(window.id);
  described.set_pid(window.pid);
  described.set_process_generation(window.process_generation);
  described.set_app(window.app);
  described.set_executable(window.executable);
  described.set_bundle_id(window.bundle_id);
  described.set_bundle_name(window.bundle_name);
  described.set_title(window.title);
  *described.mutable_bounds() = window.bounds.ToProto();
  described.set_owner_id(owner != nullptr ? owner->id : 0);
  described.set_modal(modal);

  // A dialog is a window to choose, whatever its level. A popover is only a part of one.
  if (role == Role::kMenu || role == Role::kPopover) {
    facts.set_layer(WindowFacts::LAYER_POPUP);
  } else if (!modal && window.layer != kNormalLayer) {
    facts.set_layer(WindowFacts::LAYER_FURNITURE);
  }
  facts.set_dialog(modal);
  facts.set_app_id(window.pid);
  facts.set_alpha(window.alpha);
  facts.set_shareable(window.shareable);
  facts.set_on_screen(window.shown);
  facts.set_ours(window.ours);
  return facts;
}

std::vector<WindowFacts> FactsOf(std::span<const ListedWindow> windows) {
  std::vector<WindowFacts> all;
  for (const ListedWindow& window : windows) all.push_back(FactsOf(window, windows));
  return all;
}

}  // namespace backseat::window_list

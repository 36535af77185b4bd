#pragma once

#include <span>
#include <vector>

#include "common/model/windows.h"
#include "common/x11/top_levels.h"

namespace backseat::x11 {

// A menu, dropdown or tooltip that can be seen.
bool IsOpenPopup(const TopLevel& window);

// The distance between their nearest points.
double Gap(const DesktopRect& a, const DesktopRect& b);

// Whether one X client, or one process, made both windows.
bool SameApp(const TopLevel& a, const TopLevel& b);

// The window that `popup` belongs to, or null; never another app's. It is the one that
// WM_TRANSIENT_FOR leads to, through any parent menus. A popup that names none belongs to the
// app's frontmost shown window that it touches, or else to the app's nearest.
const TopLevel* OwnerOfPopup(std::span<const TopLevel> windows, const TopLevel& popup);

// The open menus, dropdowns and tooltips of `window`, front to back.
std::vector<TopLevel> PopupsOf(std::span<const TopLevel> windows, const TopLevel& window);

// As far as that is known without the displays.
WindowFacts FactsOf(const TopLevel& window, std::span<const TopLevel> windows);
std::vector<WindowFacts> FactsOf(std::span<const TopLevel> windows);

}  // namespace backseat::x11

#pragma once

#include <span>
#include <vector>

#include "common/macos/listed_window.h"
#include "common/model/windows.h"

// Which windows are parts of another. Nothing here goes by titles or sharing states, so the
// capture service and the input service, which cannot see them, come to the same answers.
namespace backseat::window_list {

enum class Role : uint8_t {
  // It stands alone.
  kWindow,
  // An alert or a panel that blocks its whole app.
  kModalPanel,
  // It blocks the window that it is attached to.
  kSheet,
  // Any other attached window, such as a list of suggestions.
  kPopover,
  kMenu,
  // A tooltip or a drag's icon. It takes no input.
  kHint,
};

// Apps keep clear or tiny windows on screen, to track the pointer or to anchor others.
bool IsVisible(const ListedWindow& window);

// An Open or Save panel that the system shows for an app, in a process of its own.
bool IsServicePanel(const ListedWindow& window);

// In all that follow, `windows` runs front to back and holds `window`.
Role RoleOf(std::span<const ListedWindow> windows, const ListedWindow& window);

// The window that `window` is directly a part of, or null. Only a service's panel belongs to
// another process's: the frontmost behind it that it touches. A menu or a hint
// that is attached to nothing belongs to the app's frontmost window that it touches, or else to
// the app's frontmost.
const ListedWindow* OwnerOf(std::span<const ListedWindow> windows, const ListedWindow& window);

// The open sheets, popovers, menus and hints of `window`, and theirs in turn, front to back.
std::vector<ListedWindow> AttachmentsOf(std::span<const ListedWindow> windows,
                                        const ListedWindow& window);

// As far as that is known without the displays.
WindowFacts FactsOf(const ListedWindow& window, std::span<const ListedWindow> windows);
std::vector<WindowFacts> FactsOf(std::span<const ListedWindow> windows);

}  // namespace backseat::window_list

#pragma once

#include <optional>
#include <string>

#include "common/model/key_chord.h"
#include "input-service/macos/ax/ax_api.h"
#include "input-service/step.h"

// The elements that do what an event would, for an app that drops the event. `line` is LineAt's.
namespace backseat::ax {

// What takes `action`, AXPress or AXShowMenu, as it would take a click there.
std::optional<Handle> ClickedElement(Api& api, std::span<const Handle> line,
                                     const std::string& action, Instant deadline);

struct ScrollBar {
  Handle handle;
  // How much one notch of the wheel adds to its value, which runs from 0 to 1.
  double notch = 0;
};
std::optional<ScrollBar> ScrollBarFor(Api& api, std::span<const Handle> line, bool vertical,
                                      Instant deadline);

// The item of the app's menu bar that has this shortcut, which includes Command.
std::optional<Handle> ItemWithShortcut(Api& api, int32_t pid, char32_t key, ModifierSet modifiers,
                                       Instant deadline);

bool IsEnabled(Api& api, const Handle& element, Instant deadline);

}  // namespace backseat::ax

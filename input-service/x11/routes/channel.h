#pragma once

#include <xcb/xcb.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "input-service/dispatch/window_system.h"
#include "input-service/x11/toolkit.h"

namespace backseat::x11 {

// One core event, in X's own terms.
struct Stroke {
  // From XCB_KEY_PRESS to XCB_MOTION_NOTIFY.
  uint8_t type = 0;
  // The keycode or the button.
  uint8_t detail = 0;
  // The modifiers that it happens under.
  uint16_t state = 0;
  // For a modifier key, the bit that it sets.
  uint16_t sets = 0;
  // On the root; not for keys.
  xcb_point_t point = {};
  // The target or one of its popups; None for a display.
  xcb_window_t window = XCB_NONE;
  // Part of a text, to which held modifiers do not apply.
  bool text = false;

  bool IsKey() const { return type == XCB_KEY_PRESS || type == XCB_KEY_RELEASE; }
  bool IsPress() const { return type == XCB_KEY_PRESS || type == XCB_BUTTON_PRESS; }
  bool IsRelease() const { return type == XCB_KEY_RELEASE || type == XCB_BUTTON_RELEASE; }
  Stroke Released() const {
    Stroke release = *this;
    release.type = IsKey() ? XCB_KEY_RELEASE : XCB_BUTTON_RELEASE;
    return release;
  }
};

struct Burst {
  std::span<const Stroke> strokes;
  // The presses that are yet to be released when it begins.
  std::span<const Stroke> down;
  const TargetState& state;
};

// How one route gets strokes to one target. EventSink's contract holds for each method.
class Channel {
 public:
  virtual ~Channel() = default;

  // `strokes` is called only if needed. It leaves out text, and keys that the layout lacks.
  virtual std::optional<Halt> Vet(const std::function<std::vector<Stroke>()>& strokes,
                                  const TargetState& state) = 0;
  virtual void Prepare(const TargetState& /*state*/) {}
  // Before keys are looked up in the keymap.
  virtual void PrepareKeys() {}
  virtual std::optional<Halt> Begin(const Burst& burst, const HaltCheck& must_halt) = 0;
  virtual void Send(const Stroke& stroke) = 0;
  // Returns once the server has handled the burst.
  virtual void End(std::span<const Stroke> down) = 0;
};

inline bool OnlyReleases(std::span<const Stroke> strokes) {
  return std::ranges::all_of(strokes, &Stroke::IsRelease);
}

inline bool HasButton(std::span<const Stroke> down) {
  return !std::ranges::all_of(down, &Stroke::IsKey);
}

inline bool HasOpenMenu(const TargetState& state) {
  return std::ranges::any_of(state.popups, &Popup::takes_input);
}

}  // namespace backseat::x11

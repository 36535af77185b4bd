#pragma once

#include <xcb/xcb.h>

#include <cstdint>

#include "input-service/step.h"

namespace backseat::x11 {

// The keysym that a layout would have for `key`.
xcb_keysym_t KeysymOf(const Key& key);

// Bits of an X event's state.
uint16_t MaskOf(Modifier modifier);
uint16_t MaskOf(ModifierSet modifiers);

}  // namespace backseat::x11

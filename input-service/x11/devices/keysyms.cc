#include "input-service/x11/devices/keysyms.h"

#include <xkbcommon/xkbcommon.h>

#include <algorithm>
#include <array>
#include <utility>

namespace backseat::x11 {
namespace {

struct ModifierKey {
  Modifier modifier;
  xcb_keysym_t keysym;
  uint16_t mask;
};

// In the order of Modifier.
constexpr auto kModifierKeys = std::to_array<ModifierKey>({
    {Modifier::kShift, XKB_KEY_Shift_L, XCB_MOD_MASK_SHIFT},
    {Modifier::kControl, XKB_KEY_Control_L, XCB_MOD_MASK_CONTROL},
    {Modifier::kAlt, XKB_KEY_Alt_L, XCB_MOD_MASK_1},
    {Modifier::kCommand, XKB_KEY_Super_L, XCB_MOD_MASK_4},
});

constexpr auto kNamedKeys = std::to_array<std::pair<NamedKey, xcb_keysym_t>>({
    {NamedKey::kEnter, XKB_KEY_Return},
    {NamedKey::kTab, XKB_KEY_Tab},
    {NamedKey::kEscape, XKB_KEY_Escape},
    {NamedKey::kBackspace, XKB_KEY_BackSpace},
    {NamedKey::kDelete, XKB_KEY_Delete},
    {NamedKey::kInsert, XKB_KEY_Insert},
    {NamedKey::kHome, XKB_KEY_Home},
    {NamedKey::kEnd, XKB_KEY_End},
    {NamedKey::kPageUp, XKB_KEY_Page_Up},
    {NamedKey::kPageDown, XKB_KEY_Page_Down},
    {NamedKey::kLeft, XKB_KEY_Left},
    {NamedKey::kRight, XKB_KEY_Right},
    {NamedKey::kUp, XKB_KEY_Up},
    {NamedKey::kDown, XKB_KEY_Down},
    {NamedKey::kCapsLock, XKB_KEY_Caps_Lock},
    {NamedKey::kNumLock, XKB_KEY_Num_Lock},
    {NamedKey::kScrollLock, XKB_KEY_Scroll_Lock},
    {NamedKey::kPrintScreen, XKB_KEY_Print},
    {NamedKey::kPause, XKB_KEY_Pause},
    {NamedKey::kContextMenu, XKB_KEY_Menu},
    {NamedKey::kHelp, XKB_KEY_Help},
    {NamedKey::kClear, XKB_KEY_Clear},
    {NamedKey::kBrowserBack, XKB_KEY_XF86Back},
    {NamedKey::kBrowserForward, XKB_KEY_XF86Forward},
    {NamedKey::kBrowserRefresh, XKB_KEY_XF86Reload},
    {NamedKey::kVolumeUp, XKB_KEY_XF86AudioRaiseVolume},
    {NamedKey::kVolumeDown, XKB_KEY_XF86AudioLowerVolume},
    {NamedKey::kVolumeMute, XKB_KEY_XF86AudioMute},
    {NamedKey::kMediaPlayPause, XKB_KEY_XF86AudioPlay},
    {NamedKey::kMediaStop, XKB_KEY_XF86AudioStop},
    {NamedKey::kMediaNext, XKB_KEY_XF86AudioNext},
    {NamedKey::kMediaPrevious, XKB_KEY_XF86AudioPrev},
    {NamedKey::kKeypadEnter, XKB_KEY_KP_Enter},
    {NamedKey::kKeypadAdd, XKB_KEY_KP_Add},
    {NamedKey::kKeypadSubtract, XKB_KEY_KP_Subtract},
    {NamedKey::kKeypadMultiply, XKB_KEY_KP_Multiply},
    {NamedKey::kKeypadDivide, XKB_KEY_KP_Divide},
    {NamedKey::kKeypadDecimal, XKB_KEY_KP_Decimal},
    {NamedKey::kKeypadEqual, XKB_KEY_KP_Equal},
});
static_assert(kNamedKeys.size() == static_cast<size_t>(NamedKey::kKeypad0));

xcb_keysym_t KeysymOfNamed(NamedKey key) {
  const auto past = [key](NamedKey first) {
    return static_cast<uint32_t>(key) - static_cast<uint32_t>(first);
  };
  if (key >= NamedKey::kF1) return XKB_KEY_F1 + past(NamedKey::kF1);
  if (key >= NamedKey::kKeypad0) return XKB_KEY_KP_0 + past(NamedKey::kKeypad0);
  return std::ranges::find(kNamedKeys, key, &std::pair<NamedKey, xcb_keysym_t>::first)->second;
}

}  // namespace

xcb_keysym_t KeysymOf(const Key& key) {
  if (const auto* named = std::get_if<NamedKey>(&key)) return KeysymOfNamed(*named);
  if (const auto* modifier = std::get_if<Modifier>(&key)) {
    return kModifierKeys.at(static_cast<size_t>(*modifier)).keysym;
  }
  const char32_t character = std::get<char32_t>(key);
  const xcb_keysym_t keysym = xkb_utf32_to_keysym(character);
  return keysym == XKB_KEY_NoSymbol ? 0x1000000 + character : keysym;
}

uint16_t MaskOf(Modifier modifier) { return kModifierKeys.at(static_cast<size_t>(modifier)).mask; }

uint16_t MaskOf(ModifierSet modifiers) {
  uint16_t mask = 0;
  for (const ModifierKey& key : kModifierKeys) {
    if (modifiers.Has(key.modifier)) mask |= key.mask;
  }
  return mask;
}

}  // namespace backseat::x11

#include "input-service/wayland/agent_keymap.h"

#include <linux/input-event-codes.h>
#include <xkbcommon/xkbcommon.h>

#include <array>

#include "input-service/x11/devices/keysyms.h"

namespace backseat::wayland {
namespace {

struct KeyRow {
  uint32_t first_code;
  std::u32string_view plain;
  std::u32string_view shifted;
};

// Chromium drops a key whose code it does not know, so other characters take these too.
constexpr auto kKeyRows = std::to_array<KeyRow>({
    {KEY_1, U"1234567890-=", U"!@#$%^&*()_+"},
    {KEY_Q, U"qwertyuiop[]", U"QWERTYUIOP{}"},
    {KEY_A, U"asdfghjkl;'`", U"ASDFGHJKL:\"~"},
    {KEY_BACKSLASH, U"\\zxcvbnm,./", U"|ZXCVBNM<>?"},
});

// clang-format off
// In the order of NamedKey.
constexpr auto kNamedCodes = std::to_array<uint32_t>({
    KEY_ENTER, KEY_TAB, KEY_ESC, KEY_BACKSPACE, KEY_DELETE, KEY_INSERT,
    KEY_HOME, KEY_END, KEY_PAGEUP, KEY_PAGEDOWN, KEY_LEFT, KEY_RIGHT, KEY_UP, KEY_DOWN,
    KEY_CAPSLOCK, KEY_NUMLOCK, KEY_SCROLLLOCK, KEY_SYSRQ, KEY_PAUSE, KEY_COMPOSE, KEY_HELP, KEY_KPPLUSMINUS,
    KEY_BACK, KEY_FORWARD, KEY_REFRESH,
    KEY_VOLUMEUP, KEY_VOLUMEDOWN, KEY_MUTE, KEY_PLAYPAUSE, KEY_STOPCD, KEY_NEXTSONG, KEY_PREVIOUSSONG,
    KEY_KPENTER, KEY_KPPLUS, KEY_KPMINUS, KEY_KPASTERISK, KEY_KPSLASH, KEY_KPDOT, KEY_KPEQUAL,
    KEY_KP0, KEY_KP1, KEY_KP2, KEY_KP3, KEY_KP4, KEY_KP5, KEY_KP6, KEY_KP7, KEY_KP8, KEY_KP9,
    KEY_F1, KEY_F2, KEY_F3, KEY_F4, KEY_F5, KEY_F6, KEY_F7, KEY_F8, KEY_F9, KEY_F10, KEY_F11, KEY_F12,
    KEY_F13, KEY_F14, KEY_F15, KEY_F16, KEY_F17, KEY_F18, KEY_F19, KEY_F20, KEY_F21, KEY_F22, KEY_F23,
    KEY_F24});
// clang-format on
static_assert(kNamedCodes.size() == static_cast<size_t>(NamedKey::kF24) + 1);

// In the order of Modifier.
constexpr auto kModifierCodes =
    std::to_array<uint32_t>({KEY_LEFTSHIFT, KEY_LEFTCTRL, KEY_LEFTALT, KEY_LEFTMETA});

// XKB's codes are higher than those of Linux by this.
constexpr uint32_t kXkbOffset = 8;

constexpr const char* kKeymapForm = R"xkb(xkb_keymap {
xkb_keycodes { minimum = 8; maximum = 255; %s};
xkb_types {
  virtual_modifiers Alt, Meta, Super;
  type "ONE_LEVEL" { modifiers = none; level_name[1] = "Any"; };
  type "TWO_LEVEL" { modifiers = Shift; map[Shift] = 2; level_name[1] = "Base"; level_name[2] = "Shift"; };
  type "ALPHABETIC" { modifiers = Shift + Lock; map[Shift] = 2; map[Lock] = 2; level_name[1] = "Base"; level_name[2] = "Caps"; };
  type "KEYPAD" { modifiers = none; level_name[1] = "Any"; };
};
xkb_compatibility {
  virtual_modifiers Alt, Meta, Super;
  interpret Alt_L + AnyOf(all) { virtualModifier = Alt; action = SetMods(modifiers = modMapMods); };
  interpret Super_L + AnyOf(all) { virtualModifier = Super; action = SetMods(modifiers = modMapMods); };
  interpret Any + AnyOf(all) { action = SetMods(modifiers = modMapMods); };
};
xkb_symbols {
  name[1] = "English (US)";
  %s
  modifier_map Shift { Shift_L }; modifier_map Control { Control_L };
  modifier_map Mod1 { Alt_L }; modifier_map Mod4 { Super_L };
};
};
)xkb";

std::optional<AgentKeymap::Stroke> FindOnUs(const Key& key) {
  if (const auto* named = std::get_if<NamedKey>(&key)) {
    return {{kNamedCodes.at(static_cast<size_t>(*named))}};
  }
  if (const auto* modifier = std::get_if<Modifier>(&key)) {
    return {{kModifierCodes.at(static_cast<size_t>(*modifier))}};
  }
  const char32_t character = std::get<char32_t>(key);
  if (character == U' ') return {{KEY_SPACE}};
  for (const KeyRow& row : kKeyRows) {
    const size_t place = std::min(row.plain.find(character), row.shifted.find(character));
    if (place == std::u32string_view::npos) continue;
    return {{row.first_code + static_cast<uint32_t>(place), row.plain[place] != character}};
  }
  return std::nullopt;
}

std::vector<uint32_t> CodesToLend() {
  std::vector<uint32_t> codes;
  for (const KeyRow& row : kKeyRows) {
    for (uint32_t i = 0; i < row.plain.size(); ++i) codes.push_back(row.first_code + i);
  }
  return codes;
}

}  // namespace

std::optional<AgentKeymap::Stroke> AgentKeymap::Find(const Key& key) const {
  for (const auto& [code, character] : borrowers_) {
    if (key == Key(character)) return Stroke{code};
  }
  const std::optional<Stroke> stroke = FindOnUs(key);
  return stroke && !borrowers_.contains(stroke->code) ? stroke : std::nullopt;
}

size_t AgentKeymap::Fit(std::span<const Key> keys, const std::set<uint32_t>& held) {
  if (std::ranges::all_of(keys, [this](const Key& key) { return Find(key).has_value(); })) {
    return keys.size();
  }
  std::erase_if(borrowers_, [&](const auto& entry) { return !held.contains(entry.first); });
  std::vector<uint32_t> free = CodesToLend();
  std::erase_if(free, [&](uint32_t code) { return held.contains(code); });
  std::vector<char32_t> others;
  size_t count = 0;
  for (const Key& key : keys) {
    if (const std::optional<Stroke> stroke = Find(key)) {
      if (free.size() == others.size() && std::ranges::count(free, stroke->code) > 0) break;
      std::erase(free, stroke->code);
    } else if (std::ranges::count(others, std::get<char32_t>(key)) == 0) {
      if (free.size() == others.size()) break;
      others.push_back(std::get<char32_t>(key));
    }
    ++count;
  }
  for (size_t i = 0; i < others.size(); ++i) borrowers_[free[i]] = others[i];
  return std::max<size_t>(count, 1);
}

std::string AgentKeymap::Text() const {
  std::string codes;
  std::string symbols;
  const auto add = [&](uint32_t code, std::initializer_list<uint32_t> keysyms) {
    absl::StrAppendFormat(&codes, "<K%d> = %d; ", code, code + kXkbOffset);
    absl::StrAppendFormat(&symbols, "key <K%d> { [ ", code);
    for (const uint32_t& keysym : keysyms) {
      absl::StrAppendFormat(&symbols, "%s0x%x", &keysym == keysyms.begin() ? "" : ", ", keysym);
    }
    symbols += " ] };\n";
  };
  for (const KeyRow& row : kKeyRows) {
    for (uint32_t i = 0; i < row.plain.size(); ++i) {
      const uint32_t code = row.first_code + i;
      if (const auto borrower = borrowers_.find(code); borrower != borrowers_.end()) {
        add(code, {x11::KeysymOf(borrower->second)});
      } else {
        add(code, {x11::KeysymOf(row.plain[i]), x11::KeysymOf(row.shifted[i])});
      }
    }
  }
  add(KEY_SPACE, {XKB_KEY_space});
  add(KEY_TAB, {XKB_KEY_Tab, XKB_KEY_ISO_Left_Tab});
  for (size_t i = 0; i < kNamedCodes.size(); ++i) {
    if (kNamedCodes.at(i) != KEY_TAB)
      add(kNamedCodes.at(i), {x11::KeysymOf(static_cast<NamedKey>(i))});
  }
  for (size_t i = 0; i < kModifierCodes.size(); ++i) {
    add(kModifierCodes.at(i), {x11::KeysymOf(static_cast<Modifier>(i))});
  }
  return absl::StrFormat(kKeymapForm, codes, symbols);
}

}  // namespace backseat::wayland

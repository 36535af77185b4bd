#include "input-service/macos/quartz/key_layout.h"

#include <array>
#include <utility>

#include "input-service/macos/quartz/quartz_event.h"

namespace backseat::quartz {
namespace {

constexpr uint16_t kKeyCodes = 128;
constexpr uint64_t kArrow = kKeypadFlag | kFunctionFlag;

// The codes are Carbon's kVK constants, which name places on the keyboard.
constexpr auto kNamedKeys = std::to_array<std::pair<NamedKey, Stroke>>({
    {NamedKey::kEnter, {0x24, 0}},
    {NamedKey::kTab, {0x30, 0}},
    {NamedKey::kBackspace, {0x33, 0}},
    {NamedKey::kEscape, {0x35, 0}},
    {NamedKey::kContextMenu, {0x6E, 0}},
    {NamedKey::kHelp, {0x72, kFunctionFlag}},
    {NamedKey::kInsert, {0x72, kFunctionFlag}},
    {NamedKey::kHome, {0x73, kFunctionFlag}},
    {NamedKey::kPageUp, {0x74, kFunctionFlag}},
    {NamedKey::kDelete, {0x75, kFunctionFlag}},
    {NamedKey::kEnd, {0x77, kFunctionFlag}},
    {NamedKey::kPageDown, {0x79, kFunctionFlag}},
    {NamedKey::kLeft, {0x7B, kArrow}},
    {NamedKey::kRight, {0x7C, kArrow}},
    {NamedKey::kDown, {0x7D, kArrow}},
    {NamedKey::kUp, {0x7E, kArrow}},
    {NamedKey::kKeypadDecimal, {0x41, kKeypadFlag}},
    {NamedKey::kKeypadMultiply, {0x43, kKeypadFlag}},
    {NamedKey::kKeypadAdd, {0x45, kKeypadFlag}},
    {NamedKey::kClear, {0x47, kFunctionFlag}},
    {NamedKey::kKeypadDivide, {0x4B, kKeypadFlag}},
    {NamedKey::kKeypadEnter, {0x4C, kKeypadFlag}},
    {NamedKey::kKeypadSubtract, {0x4E, kKeypadFlag}},
    {NamedKey::kKeypadEqual, {0x51, kKeypadFlag}},
});
constexpr auto kKeypadDigits =
    std::to_array<uint16_t>({0x52, 0x53, 0x54, 0x55, 0x56, 0x57, 0x58, 0x59, 0x5B, 0x5C});
constexpr auto kFunctionKeys =
    std::to_array<uint16_t>({0x7A, 0x78, 0x63, 0x76, 0x60, 0x61, 0x62, 0x64, 0x65, 0x6D,
                             0x67, 0x6F, 0x69, 0x6B, 0x71, 0x6A, 0x40, 0x4F, 0x50, 0x5A});
// In the order of Modifier.
constexpr auto kModifierKeys = std::to_array<Stroke>(
    {{0x38, kShiftFlag}, {0x3B, kControlFlag}, {0x3A, kOptionFlag}, {0x37, kCommandFlag}});

// Apps tell these from the main keys with the same characters.
bool IsOnKeypad(uint16_t code) { return code >= 0x41 && code <= 0x5C; }

std::optional<Stroke> FindNamed(NamedKey key) {
  for (const auto& [named, stroke] : kNamedKeys) {
    if (named == key) return stroke;
  }
  const auto after = [key](NamedKey first) {
    return static_cast<size_t>(key) - static_cast<size_t>(first);
  };
  if (after(NamedKey::kKeypad0) < kKeypadDigits.size()) {
    return Stroke{kKeypadDigits.at(after(NamedKey::kKeypad0)), kKeypadFlag};
  }
  if (after(NamedKey::kF1) < kFunctionKeys.size()) {
    return Stroke{kFunctionKeys.at(after(NamedKey::kF1)), kFunctionFlag};
  }
  return std::nullopt;
}

}  // namespace

uint64_t FlagOf(Modifier modifier) { return kModifierKeys.at(static_cast<size_t>(modifier)).flags; }

KeyLayout::KeyLayout(const Translate& translate) {
  // The first way to a character is kept, so the fewest modifiers win.
  for (const uint64_t flags : {uint64_t{0}, kShiftFlag, kOptionFlag, kShiftFlag | kOptionFlag}) {
    for (uint16_t code = 0; code < kKeyCodes; ++code) {
      if (IsOnKeypad(code)) continue;
      plain_.try_emplace(translate(code, flags), Stroke{code, flags});
      under_command_.try_emplace(translate(code, flags | kCommandFlag), Stroke{code, flags});
    }
  }
  plain_.erase(0);
  under_command_.erase(0);
}

std::optional<Stroke> KeyLayout::Find(const Key& key, bool command) const {
  if (const auto* named = std::get_if<NamedKey>(&key)) return FindNamed(*named);
  if (const auto* modifier = std::get_if<Modifier>(&key)) {
    return kModifierKeys.at(static_cast<size_t>(*modifier));
  }
  for (const auto* table : {command ? &under_command_ : &plain_, &plain_}) {
    const auto found = table->find(std::get<char32_t>(key));
    if (found != table->end()) return found->second;
  }
  return std::nullopt;
}

}  // namespace backseat::quartz

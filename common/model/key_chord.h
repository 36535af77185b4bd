#pragma once

#include <cstdint>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace backseat {

// "mod" is resolved while parsing: kCommand on macOS, kControl elsewhere.
enum class Modifier : uint8_t { kShift, kControl, kAlt, kCommand };

// A key that is not known by a character.
// clang-format off
// NOLINTNEXTLINE(readability-enum-initial-value): two runs have values for their ends.
enum class NamedKey : uint8_t {
  kEnter, kTab, kEscape, kBackspace, kDelete, kInsert,
  kHome, kEnd, kPageUp, kPageDown, kLeft, kRight, kUp, kDown,
  kCapsLock, kNumLock, kScrollLock, kPrintScreen, kPause, kContextMenu, kHelp, kClear,
  kBrowserBack, kBrowserForward, kBrowserRefresh,
  kVolumeUp, kVolumeDown, kVolumeMute, kMediaPlayPause, kMediaStop, kMediaNext, kMediaPrevious,
  kKeypadEnter, kKeypadAdd, kKeypadSubtract, kKeypadMultiply, kKeypadDivide, kKeypadDecimal,
  kKeypadEqual,
  // The keys between the ends of each of these two runs are had by counting.
  kKeypad0, kKeypad9 = kKeypad0 + 9,
  kF1, kF24 = kF1 + 23,
};
// clang-format on

// `digit` is 0 to 9, `number` 1 to 24.
constexpr NamedKey KeypadDigit(int digit) {
  return static_cast<NamedKey>(static_cast<int>(NamedKey::kKeypad0) + digit);
}
constexpr NamedKey FunctionKey(int number) {
  return static_cast<NamedKey>(static_cast<int>(NamedKey::kF1) + number - 1);
}

// A character stands for the key that types it; a letter is always lower case.
using Key = std::variant<char32_t, NamedKey, Modifier>;

struct Chord {
  // Each at most once, in the order given.
  std::vector<Modifier> modifiers;
  Key key;

  bool operator==(const Chord&) const = default;
};

// On any system and layout: a character's key or the keypad's, alone or with Shift or Alt. Option
// types on a Mac, and Ctrl with Alt is AltGr in Windows programs.
bool CanTypeACharacter(const Chord& chord);

// Each takes xdotool and DOM names in any letter case. An error's message reads
// on after the name of the field, and never quotes what could be typed text.
absl::StatusOr<Chord> ParseChord(absl::string_view text);
absl::StatusOr<Key> ParseKey(absl::string_view name);
absl::StatusOr<Modifier> ParseModifier(absl::string_view name);

}  // namespace backseat

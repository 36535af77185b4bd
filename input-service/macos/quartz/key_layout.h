#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>

#include "common/model/key_chord.h"

namespace backseat::quartz {

struct Stroke {
  uint16_t code = 0;
  // The modifiers that the key needs, or that come with it on a real keyboard.
  uint64_t flags = 0;
  bool operator==(const Stroke&) const = default;
};

uint64_t FlagOf(Modifier modifier);

// Which key types what, in one keyboard layout.
class KeyLayout {
 public:
  // The one character that a key code gives under these flags; 0 for none, several or a dead key.
  using Translate = std::function<char32_t(uint16_t code, uint64_t flags)>;

  KeyLayout() = default;
  explicit KeyLayout(const Translate& translate);

  // Absent for a key that this layout, or any Mac keyboard, lacks. Some layouts change under
  // Command: a Russian one turns Latin, and one of the Dvorak ones QWERTY.
  std::optional<Stroke> Find(const Key& key, bool command) const;

 private:
  std::map<char32_t, Stroke> plain_;
  std::map<char32_t, Stroke> under_command_;
};

}  // namespace backseat::quartz

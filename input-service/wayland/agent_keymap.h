#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>

#include "input-service/step.h"

namespace backseat::wayland {

// The keyboard that an app gets from the agent, whatever layout the person has: a US one, on which
// other characters borrow the keys that are not needed beside them.
class AgentKeymap {
 public:
  struct Stroke {
    // Of Linux.
    uint32_t code = 0;
    bool shifted = false;

    bool operator==(const Stroke&) const = default;
  };

  // Makes room for as many of the first `keys` as it can, and at least one. Returns how many. The
  // keys of the `held` codes stay as they are.
  size_t Fit(std::span<const Key> keys, const std::set<uint32_t>& held);

  std::optional<Stroke> Find(const Key& key) const;
  // In XKB's format. It needs no other file.
  std::string Text() const;

 private:
  // By the code of their key.
  std::map<uint32_t, char32_t> borrowers_;
};

}  // namespace backseat::wayland

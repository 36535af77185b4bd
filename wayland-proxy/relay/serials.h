#pragma once

#include <deque>
#include <optional>

#include "wayland-proxy/relay/relay.h"

namespace backseat::proxy {

// Toolkits compare the serials of their input, and name them in requests. So the app gets one
// rising sequence for the person's input and the agent's, and the compositor only ever its own
// serials back.
class Serials {
 public:
  // Each gives the next for the app.
  uint32_t ForAgent() { return Add(std::nullopt); }
  uint32_t ForPerson(uint32_t real) { return Add(real); }
  // For an event that is nobody's input.
  uint32_t Neutral() { return Add(last_real_); }

  bool IsAgents(uint32_t serial) const;
  // 0 for one that is the agent's, or too old.
  uint32_t RealOf(uint32_t serial) const;

  // Translates them in what the hooks before these let pass. A request that names the agent's
  // input, such as one to move the window, is dropped.
  void Translate(Relay& relay);

 private:
  uint32_t Add(std::optional<uint32_t> real);
  const std::optional<uint32_t>* Find(uint32_t serial) const;

  // The latest, the newest last.
  std::deque<std::optional<uint32_t>> reals_;
  uint32_t last_ = 0;
  uint32_t last_real_ = 0;
};

}  // namespace backseat::proxy

#pragma once

#include <deque>

#include "wayland-proxy/relay/relay.h"

namespace backseat::proxy {

// Toolkits compare the serials of their input, and name them in requests. So the app gets one
// rising sequence for the person's input and the agent's, and the compositor only ever its own
// serials back.
class Serials {
 public:
  // Each gives the next for the app.
  uint32_t ForAgent() { return Add({0, Cause::kAgent}); }
  uint32_t ForPerson(uint32_t real) { return Add({last_real_ = real, Cause::kPerson}); }
  // For an event that is nobody's input.
  uint32_t Neutral() { return Add({last_real_, Cause::kNobody}); }

  bool IsAgents(uint32_t serial) const { return Find(serial).cause == Cause::kAgent; }
  bool IsPersons(uint32_t serial) const { return Find(serial).cause == Cause::kPerson; }

  // Translates them in what the hooks before these let pass. A request that names the agent's
  // input, such as one to move the window, is dropped.
  void Translate(Relay& relay);

 private:
  enum class Cause : uint8_t { kNobody, kPerson, kAgent };
  struct Origin {
    uint32_t real = 0;
    Cause cause = Cause::kNobody;
  };

  uint32_t Add(Origin origin);
  // Empty for one that is too old.
  Origin Find(uint32_t serial) const;

  // The latest, the newest last.
  std::deque<Origin> origins_;
  uint32_t last_ = 0;
  uint32_t last_real_ = 0;
};

}  // namespace backseat::proxy

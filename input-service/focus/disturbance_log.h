#pragma once

#include <map>
#include <string>
#include <vector>

#include "backseat/v1/result.pb.h"
#include "common/base/clock.h"

namespace backseat {

// What each dispatch has done to the person's seat: one entry for each kind.
class DisturbanceLog {
 public:
  // A kind that was repaired and happens again is unrepaired again.
  void Add(const std::string& dispatch_id, v1::DisturbanceKind kind, Instant now);
  // For every dispatch: the person has this back.
  void MarkRepaired(v1::DisturbanceKind kind);
  // For every dispatch: whatever happens from now on is no repair of this.
  void GiveUp(v1::DisturbanceKind kind);

  std::vector<v1::Disturbance> Of(const std::string& dispatch_id) const;

 private:
  enum class State : uint8_t { kOpen, kRepaired, kGivenUp };
  struct Entry {
    std::map<v1::DisturbanceKind, State> kinds;
    Instant last;
  };

  void Close(v1::DisturbanceKind kind, State state);

  std::map<std::string, Entry> entries_;
};

}  // namespace backseat

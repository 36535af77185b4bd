#pragma once

#include <mutex>
#include <optional>
#include <string>

#include "backseat/v1/takeover.pb.h"
#include "common/base/cancellation.h"
#include "coordinator/leases/lease_table.h"
#include "coordinator/watch/events/event_hub.h"

namespace backseat {

// Keeps every action from the desktop while a person has it. Thread-safe.
class TakeoverSwitch {
 public:
  TakeoverSwitch(LeaseTable& leases, EventHub& events, const Clock& clock)
      : leases_(leases), events_(events), clock_(clock) {}

  // Gives the new id. Running actions are told to end, but may not have yet.
  std::string Begin(const std::string& caller);
  // An error unless the caller has this takeover.
  absl::Status Check(const std::string& caller, const std::string& id) const;
  absl::Status End(const std::string& caller, const std::string& id);

  std::optional<v1::Takeover> state() const;
  // Cancelled once someone takes over. Handing back does not undo that.
  Cancellation Watch() const;

 private:
  absl::Status CheckLocked(const std::string& caller, const std::string& id) const;

  LeaseTable& leases_;
  EventHub& events_;
  const Clock& clock_;
  mutable std::mutex mutex_;
  std::optional<v1::Takeover> state_;
  std::string id_;
  Cancellation taken_;
};

v1::ActionResult RefuseTakenOver();

// For an action during which a person took over.
void AttributeToTakeover(v1::ActionResult& result);

}  // namespace backseat

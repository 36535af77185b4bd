#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <mutex>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "backseat/v1/result.pb.h"
#include "backseat/v1/stop.pb.h"
#include "coordinator/ipc/service_link.h"
#include "coordinator/leases/lease_table.h"
#include "coordinator/watch/events/event_hub.h"

namespace backseat {

// A stop on disk. That the file is there is the stop; its content only tells who made it and why.

// A file that cannot be read still counts, as a stop without details.
std::optional<v1::StopState> ReadStop(const std::filesystem::path& state_dir);

// Sets aside the room that WriteStop needs, if there is any.
void ReserveStop(const std::filesystem::path& state_dir);

// Both survive a power loss once they return, and work on a full disk.
absl::Status WriteStop(const std::filesystem::path& state_dir, const v1::StopState& stop);
absl::Status RemoveStop(const std::filesystem::path& state_dir);

// Halts all input, and keeps it halted until someone resumes. Thread-safe.
class StopSwitch {
 public:
  // Starts as the state directory has it.
  StopSwitch(std::filesystem::path state_dir, ServiceLink& input, LeaseTable& leases,
             EventHub& events, const Clock& clock);

  // Returns the stop that is in force, once it is on disk, no event can follow and nothing is
  // held. After an error it is in force all the same.
  absl::StatusOr<v1::StopState> Stop(const std::string& caller, const std::string& note);
  absl::Status Resume(const std::string& caller);

  std::optional<v1::StopState> state() const;
  // Cancelled once input is stopped. A resume does not undo that.
  Cancellation Watch() const;

 private:
  v1::StopState Engage(const std::string& caller, const std::string& note);
  absl::Status Store();

  const std::filesystem::path state_dir_;
  ServiceLink& input_;
  LeaseTable& leases_;
  EventHub& events_;
  const Clock& clock_;

  // Taken before `mutex_`, which is never held while the disk is waited for.
  std::mutex disk_mutex_;
  bool stored_ = false;

  mutable std::mutex mutex_;
  std::optional<v1::StopState> state_;
  Cancellation stopped_;
};

v1::ActionResult RefuseStopped();

// For an action during which input was stopped. A stop reaches a batch as a cancel or as a higher
// fence; an ending with any other cause keeps it.
void AttributeToStop(v1::ActionResult& result);

}  // namespace backseat

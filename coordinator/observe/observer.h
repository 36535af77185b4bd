#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "backseat/ipc/v1/input.pb.h"
#include "backseat/v1/desktop.pb.h"
#include "coordinator/journal/receipt_signer.h"
#include "coordinator/leases/lease_table.h"
#include "coordinator/observe/capture_memory.h"
#include "coordinator/windows/services.h"

namespace backseat {

// One observation to take.
struct ObservationOrder {
  Caller caller;
  std::string session_id;
  // Picks the target; asked again if the desktop changes meanwhile.
  std::function<absl::StatusOr<ipc::v1::Target>(const WindowList&)> select;
  ObserveOptions options;
  // Measured from the target's top left. Absent: all of it.
  std::optional<DesktopRect> region;
  // Whose element ids to carry on. Absent: none, or if `wants_latest` the caller's latest tree's.
  std::optional<Lease> previous;
  bool wants_latest = false;
  // What the rest of the reply takes of its limit.
  size_t other_bytes = 0;
  // As in ObservationInfo.
  bool follows_action = false;
  // Passes to the new lease.
  std::string hold_id;
};

struct Observed {
  // As the caller gets it.
  v1::Observation reply;
  std::shared_ptr<const StoredObservation> stored;
};

// Looks at windows and displays, opens leases, and signs for what it saw. Thread-safe.
class Observer {
 public:
  Observer(Services services, LeaseTable& leases, const Clock& clock, ReceiptSigner signer,
           std::string desktop_id, Duration default_lifetime);

  // The request must be well formed.
  absl::StatusOr<v1::Observation> Observe(const Caller& caller, const v1::ObserveRequest& request);
  absl::StatusOr<Observed> Take(const ObservationOrder& order);
  CaptureMemory::SharedSurvey LatestSurvey() { return capture_.LatestSurvey(); }
  Duration default_lifetime() const { return default_lifetime_; }

 private:
  struct Reading;

  absl::Status AimZoom(const v1::Zoom& zoom, ObservationOrder& order);
  absl::StatusOr<Reading> Read(const ObservationOrder& order, CaptureMemory::SharedSurvey earlier);
  ipc::v1::InspectResponse Inspect(const ipc::v1::Target& target, const ObserveOptions& options);
  absl::Status Capture(const ObservationOrder& order, size_t max_bytes, Reading& reading);
  absl::Status FitReply(const ObservationOrder& order, Reading& reading);
  std::optional<Lease> Previous(const ObservationOrder& order, const ipc::v1::Target& target);
  Observed Publish(const ObservationOrder& order, Reading reading);

  const Services services_;
  CaptureMemory capture_{services_.capture};
  LeaseTable& leases_;
  const Clock& clock_;
  const ReceiptSigner signer_;
  const std::string desktop_id_;
  const Duration default_lifetime_;
};

v1::ObserveMode OrDefault(v1::ObserveMode mode);

}  // namespace backseat

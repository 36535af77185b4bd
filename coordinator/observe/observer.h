#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "backseat/ipc/v1/input.pb.h"
#include "backseat/v1/desktop.pb.h"
#include "coordinator/journal/journal.h"
#include "coordinator/leases/lease_table.h"
#include "coordinator/observe/capture_memory.h"
#include "coordinator/watch/secret_covers.h"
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
  // The first of these that is of the target is the previous observation, and elements keep their
  // ids from all that are. Without one, `wants_latest` takes the caller's latest tree.
  std::vector<Lease> earlier;
  bool wants_latest = false;
  // Elements also keep their ids from these, which the caller has not seen.
  std::vector<Lease> looks;
  // What the rest of the reply takes of its limit, with these windows open.
  std::function<size_t(const WindowList&)> other_bytes = [](const WindowList&) { return 0; };
  // As in ObservationInfo.
  bool follows_action = false;
  // It is only for a step to go by: the caller never gets it, and it opens no lease.
  bool is_look = false;
  // Passes to the new lease.
  std::string hold_id;
};

// An observation while it is taken. In the end `lease` has `info` and `content`.
struct ObservationDraft {
  uint64_t tick = 0;
  WallTime time;
  CaptureMemory::Facts facts;
  WindowList list;
  ObservationInfo info;
  ObservationContent content;
  std::optional<Lease> previous;
  // Without its nodes, which are in `content`.
  ipc::v1::Tree tree;
  // Without the image's data, which is in `stored`.
  ipc::v1::CaptureResponse capture;
  std::shared_ptr<StoredObservation> stored = std::make_shared<StoredObservation>();
  // As the caller gets it.
  v1::Observation reply;
  // Once it is taken.
  Lease lease;

  const Lease* previous_or_null() const { return previous ? &*previous : nullptr; }
};

// Looks at windows and displays, opens leases, and signs for what it saw. Thread-safe.
class Observer {
 public:
  Observer(Services services, LeaseTable& leases, const Clock& clock, ReceiptSigner signer,
           std::string desktop_id, Duration default_lifetime);

  // The request must be well formed.
  absl::StatusOr<v1::Observation> Observe(const Caller& caller, const v1::ObserveRequest& request);
  absl::StatusOr<ObservationDraft> Take(const ObservationOrder& order);
  // Those that the options name, and the caller has, the previous one first.
  std::vector<Lease> Named(const Caller& caller, const v1::TreeOptions& options);

  CaptureMemory& capture() { return capture_; }
  SecretCovers& covers() { return covers_; }
  Duration default_lifetime() const { return default_lifetime_; }

 private:
  // The reading whose tree the input service keeps, and the picture that goes with it.
  struct KeptReading {
    uint64_t id = 0;
    uint64_t window_id = 0;
    std::string reference;
  };

  absl::Status AimZoom(const v1::Zoom& zoom, ObservationOrder& order);
  absl::Status Read(const ObservationOrder& order, ObservationDraft& draft);
  ipc::v1::InspectResponse Inspect(const ipc::v1::Target& target, const ObserveOptions& options,
                                   const std::optional<KeptReading>& kept,
                                   const Cancellation& cancellation);
  std::optional<KeptReading> TakeKept(const ipc::v1::Target& target, const ObserveOptions& options);
  ipc::v1::DrawnSince DrawnSince(const KeptReading& kept, const ipc::v1::Target& target);
  absl::Status Capture(const ObservationOrder& order, size_t max_bytes, ObservationDraft& draft);
  absl::Status FitReply(const ObservationOrder& order, ObservationDraft& draft);
  std::optional<Lease> Previous(const ObservationOrder& order, const ipc::v1::Target& target);
  bool HasPicture(const ObservationOrder& order, const ObservationDraft& draft);
  absl::Status Publish(const ObservationOrder& order, ObservationDraft& draft);

  const Services services_;
  CaptureMemory capture_{services_.capture};
  SecretCovers covers_{services_.input};
  LeaseTable& leases_;
  const Clock& clock_;
  const ReceiptSigner signer_;
  const std::string desktop_id_;
  const Duration default_lifetime_;

  std::mutex mutex_;
  KeptReading kept_;
};

v1::ObserveMode OrDefault(v1::ObserveMode mode);

}  // namespace backseat

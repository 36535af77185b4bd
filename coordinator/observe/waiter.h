#pragma once

#include <optional>
#include <string>

#include "backseat/v1/desktop.pb.h"
#include "coordinator/leases/lease_table.h"
#include "coordinator/windows/services.h"

namespace backseat {

// Serves WaitFor. Thread-safe.
class Waiter {
 public:
  Waiter(Services services, LeaseTable& leases, const Clock& clock)
      : services_(services), leases_(leases), clock_(clock) {}

  // The request must be well formed.
  absl::StatusOr<v1::WaitForResponse> WaitFor(const Caller& caller,
                                              const v1::WaitForRequest& request,
                                              const Cancellation& cancellation);

 private:
  struct Wait {
    const Caller& caller;
    const v1::Condition& condition;
    ipc::v1::Target target;
    Instant deadline;
    const Cancellation& cancellation;
  };

  // Nothing once the window cannot be reached.
  using Watched = absl::StatusOr<std::optional<v1::WaitForResponse>>;

  Watched WatchTree(const Wait& wait);
  Watched WatchPixels(const Wait& wait);

  const Services services_;
  LeaseTable& leases_;
  const Clock& clock_;
};

}  // namespace backseat

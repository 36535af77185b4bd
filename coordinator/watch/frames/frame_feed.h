#pragma once

#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>

#include "common/base/worker.h"
#include "coordinator/watch/secret_covers.h"
#include "coordinator/windows/services.h"

namespace backseat {

// Draws one target's frames from the capture service at a steady rate, and keeps only the newest.
// It waits out a window that is off screen, and a restart of the service. Thread-safe.
class FrameFeed {
 public:
  struct State {
    // How many frames there have been.
    uint64_t count = 0;
    std::shared_ptr<const ipc::v1::NextFrameResponse> newest;
    // The version that its patches are to be drawn over.
    uint64_t base = 0;
    // Why there will be no more. NOT_FOUND: the target is gone.
    absl::Status end;
  };

  // Goes on from `request.after`.
  FrameFeed(Services services, SecretCovers& secrets, const Clock& clock,
            ipc::v1::NextFrameRequest request);

  // Waits until there have been more than `count` frames, for the end, or for `patience`.
  State Await(uint64_t count, Duration patience, const Cancellation& cancellation = {});

 private:
  absl::Status Pump(const Worker& worker);

  const Services services_;
  SecretCovers& secrets_;
  const Clock& clock_;
  ipc::v1::NextFrameRequest request_;

  std::mutex mutex_;
  std::condition_variable changed_;
  State state_;
  Worker pump_;
};

}  // namespace backseat

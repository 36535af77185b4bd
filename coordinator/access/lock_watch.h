#pragma once

#include <atomic>
#include <mutex>

#include "backseat/ipc/v1/capture.pb.h"
#include "common/base/status_macros.h"
#include "coordinator/ipc/service_link.h"

namespace backseat {

// Knows whether a lock screen is up, for callers that may not work behind one. It costs nothing
// while none of them asks. Thread-safe.
class LockWatch {
 public:
  explicit LockWatch(ServiceLink& capture) : capture_(capture) {}

  // As of the last update. It never waits, so it can be asked for every frame, and under a lock.
  bool locked() {
    wanted_ = true;
    return locked_;
  }

  // After an error the last answer stands.
  absl::Status Update() {
    const uint64_t mine = ++begun_;
    ASSIGN_OR_RETURN(const auto desktop, capture_.Call(ipc::v1::SurveyRequest()));
    const std::scoped_lock lock(mutex_);
    if (mine < newest_) return absl::OkStatus();
    newest_ = mine;
    locked_ = desktop.facts().screen_locked();
    return absl::OkStatus();
  }

  // Call it many times a second.
  void UpdateIfWanted() {
    if (wanted_.exchange(false)) Update().IgnoreError();
  }

 private:
  ServiceLink& capture_;
  std::atomic<bool> wanted_ = false;
  std::atomic<bool> locked_ = false;
  // Updates are numbered, so that a slow one does not undo a later one.
  std::atomic<uint64_t> begun_ = 0;
  std::mutex mutex_;
  uint64_t newest_ = 0;
};

}  // namespace backseat

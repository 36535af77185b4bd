#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "common/linux/wakeup.h"
#include "input-service/atspi/bus.h"

namespace backseat::atspi {

// The pause between two tries to reach the bus.
inline constexpr int kRetryMilliseconds = 500;

// Keeps the desktop's accessibility switched on, and knows where its bus is,
// also when the session bus or the launcher comes late or restarts. Thread-safe.
class BusLocator {
 public:
  BusLocator();
  ~BusLocator();

  // Waits only for the first attempt to find it.
  absl::StatusOr<std::string> Address(Instant deadline);

 private:
  void Run();
  // Returns once what it has published may be out of date.
  absl::Status Follow();
  void Publish(absl::StatusOr<std::string> address);

  std::mutex mutex_;
  std::condition_variable published_;
  std::optional<absl::StatusOr<std::string>> address_;
  std::atomic<bool> stopping_ = false;
  Wakeup wakeup_;
  std::thread thread_;
};

}  // namespace backseat::atspi

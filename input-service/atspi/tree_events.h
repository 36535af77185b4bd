#pragma once

#include <condition_variable>
#include <cstdint>
#include <map>
#include <mutex>
#include <thread>

#include "common/base/cancellation.h"
#include "input-service/atspi/bus_locator.h"

namespace backseat::atspi {

// Counts the events by which apps announce changes to their trees. Announcing
// slows an app, so it listens only while somebody waits, and a little longer.
// Thread-safe.
class TreeEvents {
 public:
  explicit TreeEvents(BusLocator& locator);
  ~TreeEvents();

  uint64_t Version();
  // A version from before it began to listen counts as passed.
  bool AwaitVersionAfter(int pid, uint64_t version, Instant deadline,
                         const Cancellation& cancellation);

 private:
  void Run();
  absl::Status ListenWhileWanted();
  // Empty once nobody waits, or on the way out.
  std::optional<Instant> WantedUntil();
  // Pid 0 stands for every process.
  void Note(int pid);

  BusLocator& locator_;
  std::mutex mutex_;
  std::condition_variable changed_;
  uint64_t version_ = 1;
  std::map<int, uint64_t> last_change_;
  Instant wanted_until_;
  bool stopping_ = false;
  Wakeup wakeup_;
  std::thread thread_;
};

}  // namespace backseat::atspi

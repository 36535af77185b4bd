#pragma once

#include <atomic>
#include <deque>
#include <mutex>
#include <thread>
#include <vector>

#include "input-service/atspi/bus_locator.h"

namespace backseat::atspi {

// Remembers what apps have lately announced as shown. Qt's context menus are
// nobody's children, so that is the only way to learn of them. Thread-safe.
class ShownObjects {
 public:
  explicit ShownObjects(BusLocator& locator);
  ~ShownObjects();

  // Of the app with that name on the bus, oldest first.
  std::vector<BusObject> Of(const std::string& app_name);

 private:
  absl::Status Listen();

  BusLocator& locator_;
  std::mutex mutex_;
  std::deque<BusObject> shown_;
  std::atomic<bool> stopping_ = false;
  Wakeup wakeup_;
  std::thread thread_;
};

}  // namespace backseat::atspi

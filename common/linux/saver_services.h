#pragma once

#include <mutex>
#include <vector>

struct sd_bus;

namespace backseat {

// Follows the screen savers of GNOME, KDE and their like on the session bus. Thread-safe.
class SaverServices {
 public:
  // Waits a moment for the first answers. Without a bus, none is ever active.
  SaverServices();
  SaverServices(const SaverServices&) = delete;
  SaverServices& operator=(const SaverServices&) = delete;
  ~SaverServices();

  // By what they have announced so far. Never waits.
  bool AnyIsActive();

 private:
  struct Service;

  std::mutex mutex_;
  sd_bus* bus_ = nullptr;
  std::vector<Service> services_;
};

}  // namespace backseat

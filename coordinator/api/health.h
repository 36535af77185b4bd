#pragma once

#include <array>
#include <functional>
#include <mutex>
#include <string>

#include "common/base/worker.h"
#include "coordinator/windows/services.h"

namespace backseat {

// Greets both services every second, for as long as it exists.
class HealthWatch {
 public:
  // Takes "capture", "input", or "" for both together.
  using Report = std::function<void(const std::string& service, bool serving)>;

  HealthWatch(const Services& services, Report report);

 private:
  void Probe(size_t index, ServiceLink& link);
  void Publish(size_t index, bool serving);

  const Report report_;
  std::mutex mutex_;
  std::array<bool, 2> serving_{true, true};
  std::array<int, 2> misses_{};
  Chore capture_;
  Chore input_;
};

}  // namespace backseat

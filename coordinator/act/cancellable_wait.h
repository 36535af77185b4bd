#pragma once

#include <condition_variable>
#include <mutex>

#include "coordinator/ipc/service_link.h"

namespace backseat {

// Waits until `ready`. False if `cancelled`, which sends no signal, says so first.
template <typename Ready>
bool WaitUnlessCancelled(std::condition_variable& signal, std::unique_lock<std::mutex>& lock,
                         const Cancelled& cancelled, Ready ready) {
  while (!signal.wait_for(lock, std::chrono::milliseconds(10), ready)) {
    if (cancelled()) return false;
  }
  return true;
}

}  // namespace backseat

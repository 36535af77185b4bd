#pragma once

#include <functional>
#include <utility>

#include "common/base/clock.h"
#include "common/base/worker.h"

namespace backseat {

// Does some work now and then on a thread of its own, for as long as it exists.
class Chore {
 public:
  Chore(Duration period, std::function<void()> work)
      : worker_([period, work = std::move(work)](const Worker& worker) {
          while (worker.Sleep(period)) work();
        }) {}

 private:
  Worker worker_;
};

}  // namespace backseat

#pragma once

#include <algorithm>

#include "common/base/clock.h"

namespace backseat::cli {

// How long to wait before starting again something that has died.
class Backoff {
 public:
  static constexpr Duration kShortest = std::chrono::milliseconds(50);
  static constexpr Duration kLongest = std::chrono::seconds(5);

  // The wait doubles with each death, and starts over after a run longer than the longest wait.
  Duration AfterRunOf(Duration lifetime) {
    if (lifetime > kLongest) deaths_in_a_row_ = 0;
    wait_ = deaths_in_a_row_++ == 0 ? kShortest : std::min(2 * wait_, kLongest);
    return wait_;
  }

  int deaths_in_a_row() const { return deaths_in_a_row_; }

 private:
  int deaths_in_a_row_ = 0;
  Duration wait_{};
};

}  // namespace backseat::cli

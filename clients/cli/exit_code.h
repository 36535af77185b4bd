#pragma once

#include <cstdint>

namespace backseat::cli {

// Scripts rely on these numbers.
enum class ExitCode : uint8_t {
  kDone = 0,
  // No input was sent.
  kFailed = 1,
  kBadUsage = 2,
  // Also a wait whose condition was not met.
  kRefused = 3,
  kPartial = 4,
  // Also a wait that cannot tell.
  kUnknown = 5,
};

}  // namespace backseat::cli

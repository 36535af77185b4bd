#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace backseat {

// An app that was started. It runs on when this goes. Thread-safe.
class Launch {
 public:
  virtual ~Launch() = default;

  virtual int32_t pid() const = 0;
  // Whether a window of that process may be the launch's: apps start others, and hand over to
  // one of their kind that already runs.
  virtual bool Includes(int32_t pid) const = 0;
  // As a shell gives it. Absent until the process has failed, or has ended with all that it
  // started.
  virtual std::optional<int> ExitStatus() const = 0;
};

// Starts processes, and tells them apart. Thread-safe.
class Launcher {
 public:
  virtual ~Launcher() = default;

  // `command` is a program and its first arguments. The app gets nothing of this process but its
  // environment, and outlives it. After an error nothing has started.
  virtual absl::StatusOr<std::shared_ptr<const Launch>> Start(
      const std::vector<std::string>& command, const std::vector<std::string>& arguments,
      bool background) = 0;

  // Window.process_generation. Absent once the process has ended.
  virtual std::optional<uint64_t> GenerationOf(int32_t pid) = 0;

  // For a launch that has ended without a window. Empty unless it has handed over to a copy whose
  // windows cannot be seen.
  virtual std::string WhyOutOfReach(const std::vector<std::string>& /*command*/) { return ""; }
};

}  // namespace backseat

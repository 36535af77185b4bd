#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "deploy/serve/backoff.h"
#include "deploy/serve/process.h"

namespace backseat::cli {

enum class OnDeath : uint8_t { kRestart, kAbort };

// Owns child processes and keeps them running. Needs CatchInterruptions().
class Supervisor {
 public:
  Supervisor() = default;
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;
  // Stops the children, the last one first.
  ~Supervisor();

  absl::Status Start(Program program, OnDeath on_death);

  // Tends the children. Ends with CANCELLED after an interruption, with ABORTED when a
  // kAbort child has died, and with FAILED_PRECONDITION when a child cannot run.
  absl::Status Tend();
  // The same, but ends well once `is_ready`, and gives up on a child that keeps dying.
  absl::Status TendUntil(const std::function<bool()>& is_ready);

 private:
  struct Child {
    Program program;
    OnDeath on_death;
    // Absent while it waits for `start_time`.
    std::optional<pid_t> pid;
    Instant start_time;
    Backoff backoff;

    std::string name() const { return program.path.filename(); }
  };

  absl::Status TendOnce(std::optional<Instant> deadline);
  static absl::Status Launch(Child& child);
  static absl::Status NoteDeath(Child& child, int wait_status);

  std::vector<Child> children_;
};

}  // namespace backseat::cli

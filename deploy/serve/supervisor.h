#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "common/base/clock.h"
#include "common/os/process.h"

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

struct Program {
  std::filesystem::path path;
  std::vector<std::string> arguments;
  // A command that becomes the program, and gets its words after its own. Only a private desktop's
  // programs have one.
  std::vector<std::string> wrapper;
  Environment environment;
  // A file that is emptied first, and one that is added to. Empty: this process's stream.
  std::filesystem::path output;
  std::filesystem::path errors;
  // How long it may go on with its work after SIGTERM, beyond the time that stopping takes.
  std::chrono::seconds stop_grace{};
};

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
  // kAbort child has died, and with FAILED_PRECONDITION when a child cannot run. Ends well if
  // `is_called_away` holds after a SIGCHLD.
  absl::Status Tend(const std::function<bool()>& is_called_away);
  // The same, but ends well once `is_ready`, and gives up on a child that keeps dying.
  absl::Status TendUntil(const std::function<bool()>& is_ready);

  // Stops all children but the last, and lets `start` put others before it.
  absl::Status ReplaceAllButLast(const std::function<absl::Status()>& start);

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

  void StopAll();
  absl::Status TendOnce(std::optional<Instant> deadline);
  static absl::Status Launch(Child& child);
  static absl::Status NoteDeath(Child& child, int wait_status);

  std::vector<Child> children_;
};

}  // namespace backseat::cli

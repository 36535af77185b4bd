#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>

#include "common/linux/proc.h"
#include "common/x11/connection.h"

namespace backseat::x11 {

struct Process {
  // 0: on another machine, or unknown.
  int32_t pid = 0;
  // When it started, in clock ticks since boot. 0: unknown.
  uint64_t generation = 0;

  bool operator==(const Process&) const = default;
};

// Which process is behind each X client, by the server's word and not the app's. A snapshot that
// costs one round trip.
class Owners {
 public:
  explicit Owners(const Connection& x);

  Process Of(xcb_window_t window);
  // Of all clients, with or without a window.
  std::set<int32_t> Pids() const;
  const std::string& Executable(int32_t pid);

 private:
  const Connection& x_;
  std::map<uint32_t, int32_t> pid_by_client_;
  std::map<int32_t, uint64_t> generation_by_pid_;
  std::map<int32_t, std::string> executable_by_pid_;
};

}  // namespace backseat::x11

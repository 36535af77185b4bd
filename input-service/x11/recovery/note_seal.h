#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "common/x11/connection.h"

namespace backseat::x11 {

// The atom of this name tells that a run took place on this X server.
std::string RunAtomName(int64_t run);

// Encrypts the recovery notes that would tell what was typed. The key is a property of the root
// window, so it outlives a killed run and is never on a disk. Whoever can read it there could
// watch the keys themselves. Thread-safe.
class NoteSeal {
 public:
  NoteSeal(const Connection& x, int64_t run);
  NoteSeal(const NoteSeal&) = delete;
  NoteSeal& operator=(const NoteSeal&) = delete;
  ~NoteSeal() { Discard(x_, run_); }

  int64_t run() const { return run_; }

  // Differs each time, and tells only how many values there are.
  std::vector<int64_t> Seal(std::span<const int64_t> values) const;
  // Of any run. Empty once that run's key is gone.
  static std::vector<int64_t> Open(const Connection& x, std::span<const int64_t> sealed);

  static void Discard(const Connection& x, int64_t run);

 private:
  const Connection& x_;
  const int64_t run_;
  std::array<uint8_t, 32> key_{};
};

}  // namespace backseat::x11

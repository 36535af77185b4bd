#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <vector>

namespace backseat::wayland {

// An app that speaks to the compositor directly, and so is out of reach.
struct Stray {
  int32_t pid = 0;
  uint64_t generation = 0;
  // As Window.executable, and its last part.
  std::string executable;
  std::string name;
};

// Finds them by the other ends of the compositor's connections. The parts of the desktop itself are
// left out, as far as they are known. Thread-safe.
class StrayFinder {
 public:
  std::vector<Stray> Find();
  // Whether a program is connected that runs only while the screen is locked.
  bool HasLocker();

 private:
  void Refresh();

  std::mutex mutex_;
  // By a socket's inode. 0: not found.
  std::map<uint32_t, int32_t> holders_;
  // Their sockets. A locker may fork once it has the screen.
  std::set<uint32_t> lockers_;
};

// For a program that has ended without a window: says so if a copy of it is out of reach, and is
// otherwise empty.
std::string ExplainHandOver(const std::string& program);

}  // namespace backseat::wayland

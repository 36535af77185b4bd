#pragma once

#include <atomic>
#include <set>
#include <string>
#include <unordered_map>

#include "input-service/atspi/bus.h"
#include "input-service/atspi/vocabulary.h"

namespace backseat::atspi {

using Interfaces = std::set<std::string, std::less<>>;

// What otherwise takes four calls for each element.
struct BulkItem {
  int64_t role = 0;
  NativeStates states;
  Interfaces interfaces;
  std::string name;
  std::string description;
  int64_t child_count = 0;
};

// By the object's path.
using BulkItems = std::unordered_map<std::string, BulkItem>;

// GTK 3 can tell of all its elements in one answer, as they are at that moment. That includes the
// hidden ones and other windows', so it pays only where a good part is wanted. Thread-safe.
class BulkReader {
 public:
  // Nothing unless the app's last walk suggests that it pays. Any element may be missing.
  absl::StatusOr<BulkItems> Read(Bus& bus, const std::string& app_name, Instant deadline);
  void NoteWalk(size_t elements) { walked_ = elements; }

 private:
  std::atomic<size_t> walked_ = 0;
  std::atomic<size_t> offered_ = 0;
};

}  // namespace backseat::atspi

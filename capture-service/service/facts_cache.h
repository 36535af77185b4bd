#pragma once

#include <mutex>
#include <optional>
#include <string>

#include "capture-service/backend.h"

namespace backseat::capture {

// Gives surveys a digest, by which a later call can say what it goes by. Thread-safe.
class FactsCache {
 public:
  explicit FactsCache(WindowSource& windows) : windows_(windows) {}

  absl::StatusOr<ipc::v1::DesktopFacts> ReadFacts();
  // ABORTED unless `digest` is empty, or that of a survey made now. `layout` is what
  // FrameSource::CatchUp has just given.
  absl::Status CheckHolds(const std::string& digest, std::optional<uint64_t> layout);

 private:
  WindowSource& windows_;
  std::mutex mutex_;
  std::optional<uint64_t> layout_;
  std::string digest_;
};

}  // namespace backseat::capture

#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "capture-service/backend.h"

namespace backseat::capture {

// Gives the desktop's facts a digest, and keeps them for as long as they hold. Thread-safe.
class FactsCache {
 public:
  explicit FactsCache(WindowSource& windows) : windows_(windows) {}

  using Facts = std::shared_ptr<const ipc::v1::DesktopFacts>;
  // `layout` is what FrameSource::CatchUp has just given. Without it they are read anew.
  absl::StatusOr<Facts> Now(std::optional<uint64_t> layout);

 private:
  WindowSource& windows_;
  std::mutex mutex_;
  std::optional<uint64_t> layout_;
  Facts facts_;
};

}  // namespace backseat::capture

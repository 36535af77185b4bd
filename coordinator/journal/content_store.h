#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <mutex>
#include <string>

#include "absl/status/statusor.h"
#include "backseat/v1/observation.pb.h"
#include "common/base/clock.h"

namespace backseat {

// Bytes that are stored in a file named by their digest.
struct Content {
  std::string bytes;
  std::string sha256;
};

// An observation, split into what the journal keeps and what retention removes.
struct StoredObservation {
  // Without image data, elements, focus, tree text or diff.
  v1::Observation outline;
  // Observations of a window that stands still share it. Never null.
  std::shared_ptr<const Content> image = std::make_shared<const Content>();
  // TreeBytes of its elements.
  Content tree;
};

struct Retention {
  Duration max_age = std::chrono::days(7);
  uint64_t max_bytes = uint64_t{2048} << 20;
};

// Images and trees as files named by digest. A file's time is that of its last
// use, which is all that retention needs. Thread-safe.
class ContentStore {
 public:
  ContentStore(std::filesystem::path folder, Retention retention)
      : folder_(std::move(folder)), retention_(retention) {}

  // On disk when this returns. Empty content needs no file.
  absl::Status Put(const Content& content);
  // An error if the file is gone or no longer matches its name.
  absl::StatusOr<std::string> Get(const std::string& sha256) const;

  // Removes what is too old, then the oldest until the rest fits. Files of others stay.
  void Prune();
  // Prunes if the limit on size has been passed, or if it has not for a minute.
  void PruneIfDue();

 private:
  const std::filesystem::path folder_;
  const Retention retention_;
  // Keeps Prune from removing a file that Put has just counted on.
  std::mutex mutex_;
  uint64_t bytes_ = 0;
  Instant next_prune_;
};

}  // namespace backseat

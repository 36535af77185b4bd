#include "coordinator/journal/content_store.h"

#include <algorithm>
#include <vector>

#include "common/base/status_macros.h"
#include "common/crypto/digest.h"
#include "common/os/files.h"
#include "common/state/state_dir.h"
#include "spdlog/spdlog.h"

namespace backseat {

namespace fs = std::filesystem;

absl::Status ContentStore::Put(const Content& content) {
  if (content.bytes.empty()) return absl::OkStatus();
  const fs::path path = folder_ / content.sha256;
  const std::scoped_lock lock(mutex_);
  std::error_code missing;
  fs::last_write_time(path, fs::file_time_type::clock::now(), missing);
  if (!missing) return absl::OkStatus();
  RETURN_IF_ERROR(ReplaceFile(path, content.bytes, Survives::kPowerLoss));
  bytes_ += content.bytes.size();
  return absl::OkStatus();
}

absl::StatusOr<std::string> ContentStore::Get(const std::string& sha256) const {
  if (sha256.empty() || sha256 == Sha256Hex("")) return std::string();
  ASSIGN_OR_RETURN(std::string bytes, ReadFile(folder_ / sha256));
  if (Sha256Hex(bytes) != sha256) return absl::DataLossError(sha256 + " was altered");
  return bytes;
}

void ContentStore::Prune() {
  struct File {
    fs::file_time_type used;
    uint64_t size;
    fs::path path;
  };
  std::vector<File> files;
  uint64_t total = 0;
  std::error_code error;
  const absl::StatusOr<std::vector<fs::path>> paths = ListFolder(folder_);
  if (!paths.ok()) {
    spdlog::warn("retention is put off: {}", std::string(paths.status().message()));
    return;
  }
  for (const fs::path& path : *paths) {
    if (!IsStoredContent(path)) continue;
    std::error_code unsized;
    File file{fs::last_write_time(path, error), fs::file_size(path, unsized), path};
    if (error || unsized) continue;
    total += file.size;
    files.push_back(std::move(file));
  }
  std::ranges::sort(files, {}, &File::used);

  // Going a tenth under the limit keeps the next few files from asking again.
  const uint64_t goal = total > retention_.max_bytes ? retention_.max_bytes / 10 * 9 : total;
  const auto oldest_kept = fs::file_time_type::clock::now() - retention_.max_age;
  for (const File& file : files) {
    if (total <= goal && file.used >= oldest_kept) break;
    const std::scoped_lock lock(mutex_);
    if (fs::last_write_time(file.path, error) == file.used && fs::remove(file.path, error)) {
      total -= file.size;
    }
  }
  const std::scoped_lock lock(mutex_);
  bytes_ = total;
}

void ContentStore::PruneIfDue() {
  {
    const std::scoped_lock lock(mutex_);
    const Instant now = SystemClock().Now();
    if (bytes_ <= retention_.max_bytes && now < next_prune_) return;
    next_prune_ = now + std::chrono::minutes(1);
  }
  Prune();
}

}  // namespace backseat

#include "coordinator/journal/content_store.h"

#include <algorithm>
#include <functional>
#include <vector>

#include "common/base/status_macros.h"
#include "common/crypto/digest.h"
#include "common/os/files.h"
#include "common/state/state_dir.h"
#include "spdlog/spdlog.h"

namespace backseat {
namespace {

namespace fs = std::filesystem;

struct File {
  fs::file_time_type used;
  uint64_t size;
  std::string name;
};

// There may be a million, so they are never all in memory. Returns whether it saw them all.
bool VisitFiles(const fs::path& folder, const std::function<void(const File&)>& visit) {
  const absl::Status status = VisitFolder(folder, [&](const fs::path& path) {
    if (!IsStoredContent(path)) return;
    std::error_code undated;
    std::error_code unsized;
    const File file{fs::last_write_time(path, undated), fs::file_size(path, unsized),
                    path.filename().string()};
    if (!undated && !unsized) visit(file);
  });
  if (!status.ok()) spdlog::warn("retention is put off: {}", std::string(status.message()));
  return status.ok();
}

// The oldest, as few as make up `bytes`, which is not 0.
std::vector<File> OldestFiles(const fs::path& folder, uint64_t bytes) {
  // The newest of them is in front.
  std::vector<File> heap;
  uint64_t held = 0;
  const bool is_whole = VisitFiles(folder, [&](const File& file) {
    heap.push_back(file);
    std::ranges::push_heap(heap, {}, &File::used);
    for (held += file.size; held - heap.front().size >= bytes; heap.pop_back()) {
      held -= heap.front().size;
      std::ranges::pop_heap(heap, {}, &File::used);
    }
  });
  if (!is_whole) heap.clear();
  return heap;
}

}  // namespace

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
  uint64_t total = 0;
  const auto remove = [&](const File& file) {
    const fs::path path = folder_ / file.name;
    std::error_code error;
    const std::scoped_lock lock(mutex_);
    if (fs::last_write_time(path, error) == file.used && fs::remove(path, error)) {
      total -= file.size;
    }
  };
  const auto oldest_kept = fs::file_time_type::clock::now() - retention_.max_age;
  const bool counted = VisitFiles(folder_, [&](const File& file) {
    total += file.size;
    if (file.used < oldest_kept) remove(file);
  });
  if (!counted) return;
  if (total > retention_.max_bytes) {
    // Going a tenth under the limit keeps the next few files from asking again.
    std::ranges::for_each(OldestFiles(folder_, total - retention_.max_bytes / 10 * 9), remove);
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

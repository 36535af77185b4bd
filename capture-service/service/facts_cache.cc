#include "capture-service/service/facts_cache.h"

#include "common/base/status_macros.h"
#include "common/crypto/digest.h"

namespace backseat::capture {

absl::StatusOr<ipc::v1::DesktopFacts> FactsCache::ReadFacts() {
  ASSIGN_OR_RETURN(ipc::v1::DesktopFacts desktop, windows_.ReadFacts());
  desktop.set_digest(Sha256Hex(desktop.SerializeAsString()));
  return desktop;
}

absl::Status FactsCache::CheckHolds(const std::string& digest, std::optional<uint64_t> layout) {
  if (digest.empty()) return absl::OkStatus();
  std::unique_lock lock(mutex_);
  if (!layout || layout != layout_) {
    lock.unlock();
    ASSIGN_OR_RETURN(const ipc::v1::DesktopFacts desktop, ReadFacts());
    lock.lock();
    layout_ = layout;
    digest_ = desktop.digest();
  }
  if (digest == digest_) return absl::OkStatus();
  return absl::AbortedError("the windows have changed since the survey; make another");
}

}  // namespace backseat::capture

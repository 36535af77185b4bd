#include "capture-service/service/facts_cache.h"

#include "common/base/status_macros.h"
#include "common/crypto/digest.h"

namespace backseat::capture {

absl::StatusOr<FactsCache::Facts> FactsCache::Now(std::optional<uint64_t> layout) {
  if (const std::scoped_lock lock(mutex_); layout && layout == layout_) return facts_;
  ASSIGN_OR_RETURN(ipc::v1::DesktopFacts facts, windows_.ReadFacts());
  facts.set_digest(Sha256Hex(facts.SerializeAsString()));
  const std::scoped_lock lock(mutex_);
  layout_ = layout;
  return facts_ = std::make_shared<const ipc::v1::DesktopFacts>(std::move(facts));
}

}  // namespace backseat::capture

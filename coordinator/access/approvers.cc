#include "coordinator/access/approvers.h"

#include "common/base/error_reason.h"
#include "common/base/status_macros.h"
#include "common/base/utf8.h"
#include "common/crypto/passphrase.h"
#include "coordinator/access/permissions.h"
#include "coordinator/ops/limits.h"
#include "spdlog/spdlog.h"

namespace backseat {

absl::Status Approvers::Check(const Caller& caller, const std::string& passphrase) {
  RETURN_IF_ERROR(CheckScope(caller, Scope::kApprove, "this"));
  const auto known = hashes_.find(caller.name());
  if (known == hashes_.end() || known->second != caller.passphrase()) {
    return Denied("this passphrase is newer than the server; restart that, and it counts");
  }
  if (passphrase.empty()) {
    return WithReason(absl::PermissionDeniedError("give the approver's passphrase"),
                      "PASSPHRASE_WRONG");
  }
  const std::scoped_lock lock(mutex_);
  std::deque<Instant>& wrong = wrong_[caller.name()];
  std::erase_if(wrong, [&](Instant at) { return clock_.Now() - at >= std::chrono::minutes(1); });
  if (wrong.size() >= limits::kWrongPassphrasesPerMinute) {
    return WithReason(absl::ResourceExhaustedError("too many wrong passphrases; wait a minute"),
                      "RATE_LIMITED");
  }
  if (IsPassphraseOf(known->second, passphrase)) return absl::OkStatus();
  wrong.push_back(clock_.Now());
  spdlog::warn("a wrong passphrase was given for {}", Quote(caller.name()));
  return WithReason(absl::PermissionDeniedError("the passphrase is wrong"), "PASSPHRASE_WRONG");
}

}  // namespace backseat

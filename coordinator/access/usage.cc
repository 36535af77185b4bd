#include "coordinator/access/usage.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "common/base/error_reason.h"
#include "common/base/status_macros.h"

namespace backseat {
namespace {

constexpr Duration kMinute = std::chrono::minutes(1);

absl::Status RateLimited(absl::string_view message) {
  return WithReason(absl::ResourceExhaustedError(message), "RATE_LIMITED");
}

// When the allowance is whole again, if `count` more are taken from it now.
absl::StatusOr<Instant> Charge(Instant repaid, int count, uint32_t per_minute, const char* what,
                               Instant now) {
  if (per_minute == 0 || count == 0) return repaid;
  const Instant later = std::max(repaid, now) + (kMinute / per_minute * count);
  if (later <= now + kMinute) return later;
  const auto wait = std::chrono::ceil<std::chrono::seconds>(later - now - kMinute);
  return RateLimited(absl::StrCat("the policy allows this caller ", per_minute, " ", what,
                                  " a minute; call again in ", wait.count(), " s"));
}

}  // namespace

absl::StatusOr<Usage::Slot> Usage::Take(const std::string& caller, const CallerLimits& limits,
                                        int actions) {
  if (limits.calls_per_minute == 0 && limits.actions_per_minute == 0 &&
      limits.concurrent_calls == 0) {
    return Slot();
  }
  const std::scoped_lock lock(mutex_);
  Account& account = accounts_[caller];
  if (limits.concurrent_calls != 0 && account.running >= limits.concurrent_calls) {
    return RateLimited(absl::StrCat("this caller may have ", limits.concurrent_calls,
                                    " calls and streams open at once; end one, and call again"));
  }
  const Instant now = clock_.Now();
  ASSIGN_OR_RETURN(const Instant calls_repaid,
                   Charge(account.calls_repaid, 1, limits.calls_per_minute, "calls", now));
  ASSIGN_OR_RETURN(account.actions_repaid, Charge(account.actions_repaid, actions,
                                                  limits.actions_per_minute, "actions", now));
  account.calls_repaid = calls_repaid;
  ++account.running;
  return Slot(&account, [this](Account* ended) {
    const std::scoped_lock relock(mutex_);
    --ended->running;
  });
}

}  // namespace backseat

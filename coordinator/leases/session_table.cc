#include "coordinator/leases/session_table.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "common/base/error_reason.h"
#include "common/base/utf8.h"
#include "common/crypto/digest.h"
#include "coordinator/ops/limits.h"
#include "coordinator/windows/window_selector.h"

namespace backseat {
namespace {

bool HasLapsed(const Caller& caller) {
  const absl::Status validity = caller.StillValid();
  return !validity.ok() && !absl::IsUnavailable(validity);
}

// A claim on a window that has closed stands in nobody's way.
template <typename Reaches>
Refusal FirstReached(const std::vector<Claim>& claims, const WindowList& list, Reaches reaches) {
  for (const Claim& claim : claims) {
    if (list.Find(claim.window) != nullptr && reaches(claim.window)) {
      return Refuse(v1::REASON_WINDOW_CLAIMED, ExplainClaim(claim));
    }
  }
  return std::nullopt;
}

}  // namespace

absl::StatusOr<v1::Session> SessionTable::Open(const Caller& caller, v1::Session terms,
                                               const WindowList& list) {
  const std::scoped_lock lock(mutex_);
  size_t theirs = 0;
  for (const auto& [id, entry] : entries_) {
    if (entry.caller.name() == caller.name()) ++theirs;
    const v1::Window& claimed = entry.terms.claim();
    if (terms.has_claim() && entry.terms.has_claim() &&
        (Covers(claimed, terms.claim(), list) || Covers(terms.claim(), claimed, list))) {
      return WithReason(absl::FailedPreconditionError(ExplainClaim({entry.caller.name(), claimed})),
                        "WINDOW_CLAIMED");
    }
  }
  if (theirs >= limits::kSessionsPerCaller) {
    return WithReason(absl::ResourceExhaustedError(absl::StrCat("this caller has ", theirs,
                                                                " sessions open; close one first")),
                      "TOO_MANY_SESSIONS");
  }
  terms.set_id(RandomHex(16));
  entries_.emplace(terms.id(), Entry{.caller = caller, .terms = terms, .last_used = clock_.Now()});
  return terms;
}

void SessionTable::Close(const std::string& caller, const std::string& id) {
  const std::scoped_lock lock(mutex_);
  const auto found = entries_.find(id);
  if (found != entries_.end() && found->second.caller.name() == caller) End(found);
}

absl::StatusOr<SessionUse> SessionTable::Enter(const Caller& caller, const std::string& id) {
  if (id.empty()) return SessionUse();
  const std::scoped_lock lock(mutex_);
  const auto found = entries_.find(id);
  if (found == entries_.end() || found->second.caller.name() != caller.name()) {
    return WithReason(absl::NotFoundError("session_id names no open session of this caller: it was "
                                          "closed, went idle, or ended in a restart; open another"),
                      "SESSION_NOT_FOUND");
  }
  Entry& entry = found->second;
  entry.caller = caller;
  ++entry.calls;
  return SessionUse{id, entry.terms.defaults(), entry.closed, PresenceIn(id)};
}

SessionUse SessionTable::EnterForLease(const Caller& caller, const std::string& observation_id) {
  const std::optional<Lease> lease = leases_.Find(caller.name(), observation_id);
  const std::string id = lease ? lease->info->session_id : "";
  absl::StatusOr<SessionUse> open = Enter(caller, id);
  if (open.ok()) return *std::move(open);
  leases_.ReleaseSession(id);
  return {id, {}, {}, PresenceIn(id)};
}

std::shared_ptr<void> SessionTable::PresenceIn(const std::string& id) {
  return {this, [this, id](void*) {
            const std::scoped_lock lock(mutex_);
            const auto found = entries_.find(id);
            if (found == entries_.end()) {
              // The call may have opened a lease after the session closed.
              leases_.ReleaseSession(id);
              return;
            }
            --found->second.calls;
            found->second.last_used = clock_.Now();
          }};
}

std::vector<Claim> SessionTable::ClaimsAgainst(const std::string& id) {
  const std::scoped_lock lock(mutex_);
  std::vector<Claim> claims;
  for (const auto& [other, entry] : entries_) {
    if (other != id && entry.terms.has_claim()) {
      claims.push_back({entry.caller.name(), entry.terms.claim()});
    }
  }
  return claims;
}

void SessionTable::Sweep() {
  const std::scoped_lock lock(mutex_);
  const Instant now = clock_.Now();
  for (auto each = entries_.begin(); each != entries_.end();) {
    const Entry& entry = each->second;
    const bool idle =
        entry.calls == 0 && now >= entry.last_used + FromProto(entry.terms.idle_timeout());
    each = idle || HasLapsed(entry.caller) ? End(each) : std::next(each);
  }
}

SessionTable::Entries::iterator SessionTable::End(Entries::iterator entry) {
  entry->second.closed.Cancel();
  leases_.ReleaseSession(entry->first);
  return entries_.erase(entry);
}

void ApplyDefaults(const v1::SessionDefaults& defaults, v1::ObserveRequest& request) {
  if (request.mode() == v1::OBSERVE_MODE_UNSPECIFIED) request.set_mode(defaults.mode());
  if (!request.has_image()) *request.mutable_image() = defaults.image();
}

void ApplyDefaults(const v1::SessionDefaults& defaults, v1::ActRequest& request) {
  if (request.delivery() == v1::DELIVERY_UNSPECIFIED) request.set_delivery(defaults.delivery());
  v1::Refresh& refresh = *request.mutable_refresh();
  if (refresh.mode() == v1::OBSERVE_MODE_UNSPECIFIED) refresh.set_mode(defaults.mode());
  // With a lease, the image is made as in the observation that is spent.
  if (request.observation_id().empty() && !refresh.has_image()) {
    *refresh.mutable_image() = defaults.image();
  }
}

bool Covers(const v1::Window& claimed, const v1::Window& window, const WindowList& list) {
  return SameIdentity(claimed, window) ||
         (list.Find(claimed) != nullptr && DescendsFrom(list.windows, window, claimed.id()));
}

std::string ExplainClaim(const Claim& claim) {
  return absl::StrCat("a session of ", Quote(claim.caller), " has claimed window ",
                      claim.window.id(), "; work in that session, or wait until it closes");
}

Refusal WhyClaimed(const std::vector<Claim>& claims, const ipc::v1::Target& target,
                   const WindowList& list) {
  return FirstReached(claims, list, [&](const v1::Window& claimed) {
    return target.has_display() || Covers(claimed, target.window(), list);
  });
}

Refusal WhyClaimed(const std::vector<Claim>& claims, const v1::ActRequest& request,
                   const WindowList& list) {
  return FirstReached(claims, list, [&](const v1::Window& claimed) {
    return std::ranges::any_of(request.actions(), [&](const v1::Action& action) {
      if (action.has_quit_app()) return action.quit_app().pid() == claimed.pid();
      const WindowFacts* restored = list.Find(action.restore_window().window());
      return restored != nullptr && Covers(claimed, restored->window(), list);
    });
  });
}

}  // namespace backseat

#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "backseat/v1/session.pb.h"
#include "common/base/cancellation.h"
#include "coordinator/access/caller.h"
#include "coordinator/access/refusal.h"
#include "coordinator/leases/lease_table.h"
#include "coordinator/windows/window_filter.h"

namespace backseat {

inline constexpr Duration kDefaultIdleTimeout = std::chrono::minutes(15);

// The session of one call. It does not go idle while a copy of this exists.
struct SessionUse {
  // Empty for a call outside any session.
  std::string id;
  v1::SessionDefaults defaults;
  Cancellation closed;
  std::shared_ptr<void> presence;
};

struct Claim {
  std::string caller;
  v1::Window window;
};

// Every open session. Whatever ends one also releases its leases, whose holds are then abandoned.
// Thread-safe.
class SessionTable {
 public:
  SessionTable(LeaseTable& leases, const Clock& clock) : leases_(leases), clock_(clock) {}

  // `terms` has all but the id. `list` tells which windows its claim covers.
  absl::StatusOr<v1::Session> Open(const Caller& caller, v1::Session terms, const WindowList& list);
  // Does nothing unless the caller has such a session.
  void Close(const std::string& caller, const std::string& id);

  // An empty id is no session. NOT_FOUND unless the caller has it open.
  absl::StatusOr<SessionUse> Enter(const Caller& caller, const std::string& id);
  // The session of a lease. If that has closed, so does any lease that the call opens in it.
  SessionUse EnterForLease(const Caller& caller, const std::string& observation_id);

  // Those of every session but this one.
  std::vector<Claim> ClaimsAgainst(const std::string& id);

  // Closes the sessions that are idle, or whose callers are no longer valid. Call it often.
  void Sweep();

 private:
  struct Entry {
    // As of its latest call.
    Caller caller;
    v1::Session terms;
    Instant last_used;
    int calls = 0;
    Cancellation closed = {};
  };
  using Entries = std::map<std::string, Entry>;

  std::shared_ptr<void> PresenceIn(const std::string& id);
  Entries::iterator End(Entries::iterator entry);

  LeaseTable& leases_;
  const Clock& clock_;
  std::mutex mutex_;
  Entries entries_;
};

// What a session's defaults and other sessions' claims mean for a request.

// Each fills in where the request is silent.
void ApplyDefaults(const v1::SessionDefaults& defaults, v1::ObserveRequest& request);
void ApplyDefaults(const v1::SessionDefaults& defaults, v1::ActRequest& request);

// A claim is on a window with its dialogs and popups.
bool Covers(const v1::Window& claimed, const v1::Window& window, const WindowList& list);
// The cause and the cure, without the window's title.
std::string ExplainClaim(const Claim& claim);

// For a batch on a lease's target. Input to a display could reach any claimed window.
Refusal WhyClaimed(const std::vector<Claim>& claims, const ipc::v1::Target& target,
                   const WindowList& list);
// For a batch without a lease.
Refusal WhyClaimed(const std::vector<Claim>& claims, const v1::ActRequest& request,
                   const WindowList& list);

}  // namespace backseat

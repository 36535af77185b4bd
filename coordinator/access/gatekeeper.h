#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <variant>

#include "common/state/access/credential_list.h"
#include "common/state/access/policy.h"
#include "coordinator/access/caller.h"
#include "coordinator/access/lock_watch.h"
#include "coordinator/access/usage.h"
#include "coordinator/ops/live_file.h"
#include "google/protobuf/message.h"

namespace backseat {

// A process of this user, on the unix socket. It goes by the name that it gives.
struct LocalIdentity {
  std::string name;
  bool mcp = false;
};
struct TokenIdentity {
  std::string sha256;
};
// TLS has verified it against the CA.
struct CertificateIdentity {
  std::string common_name;
  std::string sha256;
  WallTime expiry;
};
// What a call says of who makes it. The first is a remote call that says nothing.
using Identity = std::variant<std::monostate, LocalIdentity, TokenIdentity, CertificateIdentity>;

struct Admission {
  Caller caller;
  Usage::Slot slot;
  // The request may repeat one that ran, so it has not been held to the caller's limits yet.
  bool charge_is_due = false;
};

// Decides who is calling, and whether it may make this call. Thread-safe. It must outlive every
// Caller that it gives.
class Gatekeeper {
 public:
  // Absolute paths. An empty one is a file that is not in use.
  struct Files {
    std::filesystem::path policy;
    std::filesystem::path issued;
    // For local callers, if there is no policy.
    std::vector<Launchable> launchable = {};
  };

  static absl::StatusOr<std::unique_ptr<Gatekeeper>> Open(const Files& files, const Clock& clock);

  // The caller's name, or UNAUTHENTICATED.
  absl::StatusOr<std::string> Authenticate(const Identity& identity);
  // Also checks the RPC's scope, the lock screen, and the caller's limits unless that is left due.
  absl::StatusOr<Admission> Admit(const Identity& identity,
                                  const google::protobuf::Message& request);
  // Holds the request to the caller's limits, if that is due.
  absl::Status Charge(Admission& admission, const google::protobuf::Message& request);

  // As Policy::Approvers gives them now.
  std::map<std::string, std::string> ReadApprovers();

  // Call it before the first Admit. `lock` must outlive every Caller.
  void Follow(LockWatch& lock) { lock_ = &lock; }

 private:
  // What is asked about: a call that arrives, or one that was admitted.
  enum class Stage : uint8_t { kArriving, kRunning };

  explicit Gatekeeper(const Clock& clock) : clock_(clock), usage_(clock), uncharged_(clock) {}

  absl::StatusOr<std::shared_ptr<const CredentialList>> Issued(Stage stage);
  absl::StatusOr<std::string> Authenticate(const Identity& identity, Stage stage);
  absl::StatusOr<std::shared_ptr<const Rights>> RightsOf(const Identity& identity,
                                                         const std::string& name);
  // Caller::Lookup. `live` is RpcRule's.
  absl::StatusOr<std::shared_ptr<const Rights>> LookUp(const Identity& identity, bool live);

  const Clock& clock_;
  std::optional<LiveFile<Policy>> policy_;
  std::shared_ptr<const Policy> no_policy_;
  std::optional<LiveFile<CredentialList>> issued_;
  std::mutex mutex_;
  // Since when no read of `issued_` has worked.
  std::optional<Instant> unreadable_since_;
  LockWatch* lock_ = nullptr;
  Usage usage_;
  // The calls whose charge is due.
  Usage uncharged_;
};

}  // namespace backseat

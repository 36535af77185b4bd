#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "common/access/credential_list.h"
#include "common/access/policy.h"
#include "coordinator/access/caller.h"
#include "coordinator/access/usage.h"
#include "coordinator/live_file.h"
#include "google/protobuf/message.h"

namespace backseat {

// A process of this user, on the unix socket. It goes by the name that it gives.
struct LocalIdentity {
  std::string name;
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
};

// Decides who is calling, and whether it may make this call. Thread-safe. It must outlive every
// Caller that it gives.
class Gatekeeper {
 public:
  // Absolute paths. An empty one is a file that is not in use.
  struct Files {
    std::filesystem::path policy;
    std::filesystem::path issued;
  };

  static absl::StatusOr<std::unique_ptr<Gatekeeper>> Open(const Files& files, const Clock& clock);

  // The caller's name, or UNAUTHENTICATED.
  absl::StatusOr<std::string> Authenticate(const Identity& identity);
  // Also checks the RPC's scope and the caller's limits.
  absl::StatusOr<Admission> Admit(const Identity& identity,
                                  const google::protobuf::Message& request);

 private:
  explicit Gatekeeper(const Clock& clock) : clock_(clock), usage_(clock) {}

  absl::StatusOr<std::shared_ptr<const Rights>> RightsOf(const Identity& identity);

  const Clock& clock_;
  std::optional<LiveFile<Policy>> policy_;
  const std::shared_ptr<const Policy> no_policy_ = std::make_shared<const Policy>();
  std::optional<LiveFile<CredentialList>> issued_;
  Usage usage_;
};

}  // namespace backseat

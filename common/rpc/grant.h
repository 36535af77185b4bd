#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/strip.h"
#include "common/base/clock.h"
#include "common/crypto/ed25519.h"
#include "google/protobuf/message.h"

namespace backseat {

// Every RPC of ours takes a message that is named after it.
inline std::string RpcNameOf(const google::protobuf::Message& request) {
  return std::string(absl::StripSuffix(request.GetDescriptor()->name(), "Request"));
}

inline constexpr const char* kGrantMetadataKey = "backseat-grant-bin";
inline constexpr const char* kPassMetadataKey = "backseat-pass-bin";

// Whether a call with this request only looks. It then needs no grant, but the pass from a Hello.
// Repeating such a call does no harm, and a signature would cost 0.16 ms to make and check
// (`openssl speed ed25519`), a fifth of the time of listing windows.
bool OnlyLooks(const google::protobuf::Message& request);

struct GrantTerms {
  std::string boot_nonce;
  uint64_t fence = 0;
  Instant deadline;
};

// An encoded ipc.v1.Grant that allows `request`, once.
std::string MintGrant(const google::protobuf::Message& request, const GrantTerms& terms,
                      const SigningKey& key);

// Proof that a call was granted. Only GrantGate makes one.
class VerifiedGrant {
 public:
  VerifiedGrant(VerifiedGrant&&) = default;
  VerifiedGrant& operator=(VerifiedGrant&&) = default;

  uint64_t fence() const { return fence_; }
  Instant deadline() const { return deadline_; }

 private:
  friend class GrantGate;
  VerifiedGrant(uint64_t fence, Instant deadline) : fence_(fence), deadline_(deadline) {}

  uint64_t fence_;
  Instant deadline_;
};

// A service's check on every call. Thread-safe.
class GrantGate {
 public:
  using KeyLoader = std::function<absl::StatusOr<VerifyingKey>()>;

  // The key is loaded for each Hello, because each run of the coordinator has its own.
  GrantGate(const Clock& clock, KeyLoader load_key);

  // Accepts a grant for exactly this request, once, before its deadline, in this
  // run of the service and not behind the fence. Otherwise UNAUTHENTICATED, which
  // services give for nothing else: it tells the coordinator that nothing was done.
  absl::StatusOr<VerifiedGrant> Admit(absl::string_view grant,
                                      const google::protobuf::Message& request);

  // UNAUTHENTICATED unless it is this run's.
  absl::Status CheckPass(absl::string_view pass) const;
  // From now on, grants with a lower fence than this one's are refused.
  void RaiseFence(const VerifiedGrant& grant);
  uint64_t fence() const { return fence_; }
  const std::string& boot_nonce() const { return boot_nonce_; }
  const std::string& pass() const { return pass_; }

 private:
  absl::StatusOr<VerifyingKey> Key(bool reload);
  bool FirstUse(Instant deadline, const std::string& id);

  const Clock& clock_;
  const KeyLoader load_key_;
  const std::string boot_nonce_;
  const std::string pass_;
  std::atomic<uint64_t> fence_ = 0;

  std::mutex mutex_;
  std::optional<VerifyingKey> key_;
  // Ordered by deadline, past which a grant is refused anyway and can be forgotten.
  std::set<std::pair<Instant, std::string>> used_;
};

}  // namespace backseat

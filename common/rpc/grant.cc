#include "common/rpc/grant.h"

#include <algorithm>
#include <array>

#include "absl/strings/str_cat.h"
#include "backseat/ipc/v1/control.pb.h"
#include "common/base/status_macros.h"
#include "common/crypto/digest.h"

namespace backseat {
namespace {

absl::Status Refuse(absl::string_view why) {
  return absl::UnauthenticatedError(
      absl::StrCat("the grant ", why, "; only the coordinator may call this service"));
}

}  // namespace

bool OnlyLooks(const google::protobuf::Message& request) {
  // A Dispatch does no more until its batch comes, which has a grant of its own.
  static constexpr auto kCalls = std::to_array<std::string_view>(
      {"Survey", "Capture", "Guard", "Settle", "NextFrame", "AwaitLayout", "Inspect",
       "AwaitTreeChange", "ListOpenWindows", "Dispatch"});
  return std::ranges::count(kCalls, RpcNameOf(request)) > 0;
}

std::string MintGrant(const google::protobuf::Message& request, const GrantTerms& terms,
                      const SigningKey& key) {
  ipc::v1::GrantClaims claims;
  claims.set_id(RandomHex(16));
  claims.set_request_type(std::string(request.GetTypeName()));
  claims.set_request_sha256(Sha256Hex(request.SerializeAsString()));
  claims.set_boot_nonce(terms.boot_nonce);
  claims.set_fence(terms.fence);
  claims.set_deadline_nanos(Duration(terms.deadline.time_since_epoch()).count());
  ipc::v1::Grant grant;
  grant.set_claims(claims.SerializeAsString());
  grant.set_signature(key.Sign(grant.claims()));
  return grant.SerializeAsString();
}

GrantGate::GrantGate(const Clock& clock, KeyLoader load_key)
    : clock_(clock),
      load_key_(std::move(load_key)),
      boot_nonce_(RandomHex(16)),
      pass_(RandomHex(16)) {}

absl::Status GrantGate::CheckPass(absl::string_view pass) const {
  // By their digests, so that the time it takes tells nothing.
  if (Sha256Hex(pass) == Sha256Hex(pass_)) return absl::OkStatus();
  return absl::UnauthenticatedError(
      "the pass is missing or wrong; only the coordinator may call this service");
}

absl::StatusOr<VerifiedGrant> GrantGate::Admit(absl::string_view grant,
                                               const google::protobuf::Message& request) {
  const bool hello = request.GetDescriptor() == ipc::v1::HelloRequest::descriptor();
  if (grant.empty()) return Refuse("is missing");
  ASSIGN_OR_RETURN(const VerifyingKey key, Key(hello));
  ipc::v1::Grant envelope;
  ipc::v1::GrantClaims claims;
  if (!envelope.ParseFromArray(grant.data(), static_cast<int>(grant.size())) ||
      !key.Verifies(envelope.claims(), envelope.signature()) ||
      !claims.ParseFromString(envelope.claims())) {
    return Refuse("is not signed by the coordinator");
  }
  if (claims.request_type() != request.GetTypeName() ||
      claims.request_sha256() != Sha256Hex(request.SerializeAsString())) {
    return Refuse("is for another request");
  }
  if (!hello && claims.boot_nonce() != boot_nonce_) return Refuse("is for another run");
  if (!hello && claims.fence() < fence_) return Refuse("is behind the fence");
  const Instant deadline{Duration(claims.deadline_nanos())};
  const bool first_use = FirstUse(deadline, claims.id());
  // Checked last, so that a grant which FirstUse has forgotten is seen to be late.
  if (clock_.Now() >= deadline) return Refuse("has expired");
  if (!first_use) return Refuse("was already used");
  return VerifiedGrant(claims.fence(), deadline);
}

void GrantGate::RaiseFence(const VerifiedGrant& grant) {
  const std::scoped_lock lock(mutex_);
  fence_ = std::max(fence_.load(), grant.fence());
}

absl::StatusOr<VerifyingKey> GrantGate::Key(bool reload) {
  const std::scoped_lock lock(mutex_);
  if (key_ && !reload) return *key_;
  absl::StatusOr<VerifyingKey> key = load_key_();
  if (!key.ok()) return Refuse(absl::StrCat("cannot be checked: ", key.status().message()));
  key_ = *key;
  return key;
}

bool GrantGate::FirstUse(Instant deadline, const std::string& id) {
  const std::scoped_lock lock(mutex_);
  used_.erase(used_.begin(), used_.lower_bound({clock_.Now(), ""}));
  return used_.emplace(deadline, id).second;
}

}  // namespace backseat

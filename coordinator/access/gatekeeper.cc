#include "coordinator/access/gatekeeper.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "backseat/v1/desktop.pb.h"
#include "common/error_reason.h"
#include "common/rpc_name.h"
#include "common/status_macros.h"
#include "common/utf8.h"
#include "coordinator/access/permissions.h"
#include "coordinator/api/field_checks.h"
#include "coordinator/limits.h"

namespace backseat {
namespace {

absl::Status Unauthenticated(absl::string_view problem) {
  return absl::UnauthenticatedError(
      absl::StrCat(problem, "; get new settings from `backseat authorize` on the desktop"));
}

absl::StatusOr<std::string> NameOf(const TokenIdentity& token, const CredentialList& issued) {
  const auto found = issued.tokens.find(token.sha256);
  if (found == issued.tokens.end()) return Unauthenticated("this desktop does not know the token");
  if (found->second.revoked) return Unauthenticated("the token was revoked");
  return found->second.caller;
}

// One that the list lacks is good: the CA may be the owner's own.
absl::StatusOr<std::string> NameOf(const CertificateIdentity& certificate,
                                   const CredentialList& issued, WallTime now) {
  const auto found = issued.certificates.find(certificate.sha256);
  if (found != issued.certificates.end() && found->second.revoked) {
    return Unauthenticated("the client certificate was revoked");
  }
  if (now > certificate.expiry) return Unauthenticated("the client certificate has expired");
  if (const absl::Status name = CheckRemoteName(certificate.common_name); !name.ok()) {
    return absl::UnauthenticatedError(
        absl::StrCat("the client certificate's common name: ", name.message()));
  }
  return certificate.common_name;
}

absl::Status TooLarge(absl::string_view what, size_t found, size_t allowed) {
  return WithReason(absl::ResourceExhaustedError(absl::StrCat(
                        "the request has ", found, " ", what,
                        ", and the policy allows this caller ", allowed, "; split it")),
                    "REQUEST_TOO_LARGE");
}

}  // namespace

absl::StatusOr<std::unique_ptr<Gatekeeper>> Gatekeeper::Open(const Files& files,
                                                             const Clock& clock) {
  std::unique_ptr<Gatekeeper> gatekeeper(new Gatekeeper(clock));
  if (!files.policy.empty()) {
    auto& file = gatekeeper->policy_.emplace(files.policy, "the last good policy stays in force");
    RETURN_IF_ERROR(file.Read().problem);
  }
  if (!files.issued.empty()) {
    auto& file = gatekeeper->issued_.emplace(files.issued, "no remote call is taken meanwhile");
    RETURN_IF_ERROR(file.Read().problem);
  }
  return gatekeeper;
}

absl::StatusOr<std::string> Gatekeeper::Authenticate(const Identity& identity) {
  if (const auto* local = std::get_if<LocalIdentity>(&identity)) {
    RETURN_IF_ERROR(CheckName("the metadata backseat-caller", local->name, limits::kNameBytes));
    return local->name;
  }
  if (std::holds_alternative<std::monostate>(identity) || !issued_) {
    return absl::UnauthenticatedError(
        "the call has neither the metadata `authorization: Bearer TOKEN` nor a client certificate; "
        "`backseat authorize` on the desktop gives one");
  }
  // An older list could still have what was revoked since.
  const auto [problem, issued] = issued_->Read();
  if (!problem.ok()) {
    return absl::UnavailableError("the server cannot read its list of credentials; see its log");
  }
  if (const auto* token = std::get_if<TokenIdentity>(&identity)) return NameOf(*token, *issued);
  return NameOf(std::get<CertificateIdentity>(identity), *issued, clock_.WallNow());
}

absl::StatusOr<std::shared_ptr<const Rights>> Gatekeeper::RightsOf(const Identity& identity) {
  ASSIGN_OR_RETURN(const std::string name, Authenticate(identity));
  const std::shared_ptr<const Policy> policy = policy_ ? policy_->Read().content : no_policy_;
  if (std::holds_alternative<LocalIdentity>(identity)) return policy->ForLocal(name);
  if (std::shared_ptr<const Rights> rights = policy->Named(name)) return rights;
  return Denied(absl::StrCat("the policy does not name this caller; add a table [callers.",
                             Quote(name), "] with its scopes"));
}

absl::StatusOr<Admission> Gatekeeper::Admit(const Identity& identity,
                                            const google::protobuf::Message& request) {
  ASSIGN_OR_RETURN(std::string name, Authenticate(identity));
  ASSIGN_OR_RETURN(std::shared_ptr<const Rights> rights, RightsOf(identity));
  Admission admission{
      Caller(std::move(name), std::move(rights), [this, identity] { return RightsOf(identity); }),
      nullptr};
  const Caller& caller = admission.caller;

  const std::string rpc = RpcNameOf(request);
  const std::optional<RpcRule> rule = RuleFor(rpc);
  if (!rule) return Denied(absl::StrCat("no scope allows ", rpc));
  if (rule->scope) RETURN_IF_ERROR(CheckScope(caller, *rule->scope, rpc));
  if (!rule->counted) return admission;

  CallerLimits allowed = caller.limits();
  if (allowed.concurrent_calls == 0 && !std::holds_alternative<LocalIdentity>(identity)) {
    allowed.concurrent_calls = limits::kRemoteCallsPerCaller;
  }
  if (allowed.request_bytes != 0 && request.ByteSizeLong() > allowed.request_bytes) {
    return TooLarge("bytes", request.ByteSizeLong(), allowed.request_bytes);
  }
  const auto* act = dynamic_cast<const v1::ActRequest*>(&request);
  const int actions = act == nullptr ? 0 : act->actions_size();
  if (allowed.actions_per_minute != 0 && std::cmp_greater(actions, allowed.actions_per_minute)) {
    return TooLarge("actions", actions, allowed.actions_per_minute);
  }
  ASSIGN_OR_RETURN(admission.slot, usage_.Take(caller.name(), allowed, actions));
  return admission;
}

}  // namespace backseat

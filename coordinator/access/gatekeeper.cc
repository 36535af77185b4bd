#include "coordinator/access/gatekeeper.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "backseat/v1/desktop.pb.h"
#include "common/base/error_reason.h"
#include "common/base/status_macros.h"
#include "common/base/utf8.h"
#include "common/rpc/grant.h"
#include "coordinator/access/permissions.h"
#include "coordinator/ops/field_checks.h"
#include "coordinator/ops/limits.h"

namespace backseat {
namespace {

// For so long the last good list of credentials stands in for one that cannot be read.
constexpr Duration kPatienceWithCredentials = std::chrono::seconds(10);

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

bool HasRequestId(const google::protobuf::Message& request) {
  if (const auto* act = dynamic_cast<const v1::ActRequest*>(&request)) {
    return !act->request_id().empty();
  }
  const auto* start = dynamic_cast<const v1::StartRecordingRequest*>(&request);
  return start != nullptr && !start->request_id().empty();
}

}  // namespace

absl::StatusOr<std::unique_ptr<Gatekeeper>> Gatekeeper::Open(const Files& files,
                                                             const Clock& clock) {
  std::unique_ptr<Gatekeeper> gatekeeper(new Gatekeeper(clock));
  gatekeeper->no_policy_ = std::make_shared<const Policy>(files.launchable);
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

std::map<std::string, std::string> Gatekeeper::ReadApprovers() {
  return (policy_ ? policy_->Read().content : no_policy_)->Approvers();
}

absl::StatusOr<std::shared_ptr<const CredentialList>> Gatekeeper::Issued(Stage stage) {
  const auto [problem, issued] = issued_->Read();
  const std::scoped_lock lock(mutex_);
  if (problem.ok()) {
    unreadable_since_.reset();
    return issued;
  }
  const Instant now = clock_.Now();
  if (!unreadable_since_) unreadable_since_ = now;
  // An older list could still have what was revoked since, so it lets nobody in.
  if (stage == Stage::kRunning && now - *unreadable_since_ < kPatienceWithCredentials)
    return issued;
  return absl::UnavailableError("the server cannot read its list of credentials; see its log");
}

absl::StatusOr<std::string> Gatekeeper::Authenticate(const Identity& identity) {
  return Authenticate(identity, Stage::kArriving);
}

absl::StatusOr<std::string> Gatekeeper::Authenticate(const Identity& identity, Stage stage) {
  if (const auto* local = std::get_if<LocalIdentity>(&identity)) {
    RETURN_IF_ERROR(CheckName("the metadata backseat-caller", local->name, limits::kNameBytes));
    return local->name;
  }
  if (std::holds_alternative<std::monostate>(identity) || !issued_) {
    return absl::UnauthenticatedError(
        "the call has neither the metadata `authorization: Bearer TOKEN` nor a client certificate; "
        "`backseat authorize` on the desktop gives one");
  }
  ASSIGN_OR_RETURN(const std::shared_ptr<const CredentialList> issued, Issued(stage));
  if (const auto* token = std::get_if<TokenIdentity>(&identity)) return NameOf(*token, *issued);
  return NameOf(std::get<CertificateIdentity>(identity), *issued, clock_.WallNow());
}

absl::StatusOr<std::shared_ptr<const Rights>> Gatekeeper::RightsOf(const Identity& identity,
                                                                   const std::string& name) {
  const std::shared_ptr<const Policy> policy = policy_ ? policy_->Read().content : no_policy_;
  Origin origin = Origin::kRemote;
  if (const auto* local = std::get_if<LocalIdentity>(&identity)) {
    origin = local->mcp ? Origin::kMcp : Origin::kLocal;
  }
  if (std::shared_ptr<const Rights> rights = policy->For(name, origin)) return rights;
  return Denied(absl::StrCat("the policy does not name this caller; add a table [callers.",
                             Quote(name), "] with its scopes"));
}

absl::StatusOr<std::shared_ptr<const Rights>> Gatekeeper::LookUp(const Identity& identity,
                                                                 bool live) {
  ASSIGN_OR_RETURN(const std::string name, Authenticate(identity, Stage::kRunning));
  ASSIGN_OR_RETURN(std::shared_ptr<const Rights> rights, RightsOf(identity, name));
  if (!live || rights->works_while_locked || !lock_->locked()) return rights;
  return Denied(
      "the screen is locked, and the policy sets allow_while_locked = false for this caller; call "
      "again once GetDesktop no longer says screen_locked");
}

absl::StatusOr<Admission> Gatekeeper::Admit(const Identity& identity,
                                            const google::protobuf::Message& request) {
  ASSIGN_OR_RETURN(std::string name, Authenticate(identity));
  ASSIGN_OR_RETURN(const std::shared_ptr<const Rights> rights, RightsOf(identity, name));
  const std::string rpc = RpcNameOf(request);
  const std::optional<RpcRule> rule = RuleFor(rpc);
  if (!rule) return Denied(absl::StrCat("no scope allows ", rpc));
  const auto look_up = [this, identity, live = rule->live] { return LookUp(identity, live); };
  Admission admission{Caller(std::move(name), rights, look_up), nullptr, rule->counted};
  const Caller& caller = admission.caller;

  if (rule->scope) RETURN_IF_ERROR(CheckScope(caller, *rule->scope, rpc));
  if (rule->live && !rights->works_while_locked) {
    RETURN_IF_ERROR(lock_->Update());
    // An Act gets its replay, or a signed refusal.
    if (rule->scope) RETURN_IF_ERROR(caller.StillValid());
  }
  if (!HasRequestId(request)) {
    RETURN_IF_ERROR(Charge(admission, request));
  } else if (const uint32_t at_once = caller.limits().concurrent_calls; at_once != 0) {
    // A repeat waits on a thread of its own for the first try to end.
    absl::StatusOr<Usage::Slot> slot = uncharged_.Take(
        caller.name(), {.concurrent_calls = at_once + limits::kWaitingRetriesPerCaller}, 0);
    if (!slot.ok()) {
      return absl::UnavailableError(
          "too many repeats of this caller are waiting; call again later, with the same "
          "request_id");
    }
    admission.slot = *std::move(slot);
  }
  return admission;
}

absl::Status Gatekeeper::Charge(Admission& admission, const google::protobuf::Message& request) {
  if (!std::exchange(admission.charge_is_due, false)) return absl::OkStatus();
  const CallerLimits& allowed = admission.caller.limits();
  if (allowed.request_bytes != 0 && request.ByteSizeLong() > allowed.request_bytes) {
    return TooLarge("bytes", request.ByteSizeLong(), allowed.request_bytes);
  }
  const auto* act = dynamic_cast<const v1::ActRequest*>(&request);
  const int actions = act == nullptr ? 0 : act->actions_size();
  if (allowed.actions_per_minute != 0 && std::cmp_greater(actions, allowed.actions_per_minute)) {
    return TooLarge("actions", actions, allowed.actions_per_minute);
  }
  ASSIGN_OR_RETURN(admission.slot, usage_.Take(admission.caller.name(), allowed, actions));
  return absl::OkStatus();
}

}  // namespace backseat

#include "deploy/admin/issuer.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "clients/cli/output.h"
#include "common/base/status_macros.h"
#include "common/crypto/digest.h"
#include "common/os/files.h"
#include "common/state/access/policy.h"

namespace backseat::cli {
namespace {

namespace layout = credentials_layout;

constexpr auto kPatience = std::chrono::seconds(30);
constexpr size_t kTokenBytes = 32;

constexpr const char* kFirstPolicy = R"(# What each caller may do. A running server follows changes.
version = 1

# An app that callers with the scope "launch" can start:
# [launch.editor]
# command = ["mousepad"]
# allow_arguments = false
)";

std::string TableFor(const std::string& caller, const std::set<Scope>& scopes) {
  const auto quoted = [](std::string* out, Scope scope) {
    absl::StrAppend(out, "\"", NameOf(scope), "\"");
  };
  return absl::StrCat("\n[callers.\"", caller, "\"]\nscopes = [",
                      absl::StrJoin(scopes, ", ", quoted), "]\n");
}

absl::Status About(const std::filesystem::path& file, const absl::Status& problem) {
  return absl::FailedPreconditionError(absl::StrCat(file.string(), " ", problem.message()));
}

}  // namespace

absl::StatusOr<Issuer> Issuer::Open(const std::filesystem::path& folder) {
  // A folder that exists may be a shared one, whose mode is not ours to change.
  if (!std::filesystem::exists(folder)) RETURN_IF_ERROR(MakePrivateDirectory(folder));
  ASSIGN_OR_RETURN(UniqueFd lock, LockFile(folder / ".lock", SystemClock().Now() + kPatience));
  Issuer issuer(folder, std::move(lock));
  if (issuer.Has(layout::kIssued)) {
    const std::filesystem::path file = folder / layout::kIssued;
    ASSIGN_OR_RETURN(const std::string text, ReadFile(file));
    ASSIGN_OR_RETURN(issuer.issued_, CredentialList::Parse(text, file.string()));
  }
  return issuer;
}

// A file keeps its mode and its links, by which servers of other users may read it.
absl::Status Issuer::Write(const char* name, const absl::StatusOr<std::string>& content) const {
  if (!content.ok()) return About(folder_ / name, content.status());
  const std::filesystem::path file = std::filesystem::weakly_canonical(folder_ / name);
  const std::filesystem::file_status before = std::filesystem::status(file);
  RETURN_IF_ERROR(ReplaceFile(file, *content, Survives::kPowerLoss));
  if (exists(before)) std::filesystem::permissions(file, before.permissions());
  return absl::OkStatus();
}

absl::StatusOr<std::string> Issuer::KeyIn(const char* name) const {
  if (!Has(name)) RETURN_IF_ERROR(Write(name, NewTlsKey()));
  return ReadFile(folder_ / name);
}

absl::StatusOr<KeyPair> Issuer::Authority() const {
  KeyPair authority;
  if (!Has(layout::kAuthority) || !Has(layout::kAuthorityKey)) {
    return absl::FailedPreconditionError(
        absl::StrCat("issuing a certificate needs ", layout::kAuthority, " and ",
                     layout::kAuthorityKey, " in ", folder_.string(), "; put them there"));
  }
  ASSIGN_OR_RETURN(authority.certificate, ReadFile(folder_ / layout::kAuthority));
  ASSIGN_OR_RETURN(authority.key, ReadFile(folder_ / layout::kAuthorityKey));
  if (const absl::Status pair = CheckKeyPair(authority); !pair.ok()) {
    return About((folder_ / layout::kAuthority).string() + " or its key", pair);
  }
  return authority;
}

absl::Status Issuer::ProvideForHost(const std::string& host) {
  if (!Has(layout::kServerCertificate)) {
    if (!Has(layout::kAuthority)) {
      ASSIGN_OR_RETURN(const std::string key, KeyIn(layout::kAuthorityKey));
      RETURN_IF_ERROR(Write(layout::kAuthority, CertifyAuthority(key, SystemClock().WallNow())));
    }
    return Renew({host}).status();
  }
  ASSIGN_OR_RETURN(const std::string current, ReadFile(folder_ / layout::kServerCertificate));
  if (CoversHost(current, host)) return absl::OkStatus();
  if (Has(layout::kAuthorityKey) && !ServerAuthority().empty()) return Renew({host}).status();
  Complain(absl::StrCat(layout::kServerCertificate, " is not for ", host,
                        "; unless a proxy answers there, add server_name to the settings"));
  return absl::OkStatus();
}

absl::StatusOr<CertificateFacts> Issuer::Renew(const std::vector<std::string>& more_hosts) {
  const std::filesystem::path file = folder_ / layout::kServerCertificate;
  ASSIGN_OR_RETURN(const KeyPair authority, Authority());
  std::set<std::string> hosts(more_hosts.begin(), more_hosts.end());
  if (Has(layout::kServerCertificate)) {
    if (ServerAuthority().empty()) {
      return absl::FailedPreconditionError(
          file.string() + " is not from this CA; renew it where it came from, or remove it");
    }
    ASSIGN_OR_RETURN(const std::string current, ReadFile(file));
    ASSIGN_OR_RETURN(const CertificateFacts facts, ReadCertificate(current));
    hosts.insert(facts.hosts.begin(), facts.hosts.end());
  }
  if (hosts.empty()) return absl::InvalidArgumentError("give the server's name with --host");
  // The key stays, so that a running server never reads a certificate with the wrong one.
  ASSIGN_OR_RETURN(const std::string key, KeyIn(layout::kServerKey));
  const absl::StatusOr<std::string> renewed =
      CertifyServer(authority, key, {hosts.begin(), hosts.end()}, SystemClock().WallNow());
  RETURN_IF_ERROR(Write(layout::kServerCertificate, renewed));
  return ReadCertificate(*renewed);
}

std::string Issuer::ServerAuthority() const {
  const std::string authority = ReadFile(folder_ / layout::kAuthority).value_or("");
  const std::string server = ReadFile(folder_ / layout::kServerCertificate).value_or("");
  return ChainsTo(server, authority) ? authority : "";
}

absl::Status Issuer::Enroll(const std::string& caller,
                            const std::optional<std::set<Scope>>& scopes) {
  const std::string file = (folder_ / layout::kPolicy).string();
  std::string text = kFirstPolicy;
  if (Has(layout::kPolicy)) {
    ASSIGN_OR_RETURN(text, ReadFile(file));
  }
  ASSIGN_OR_RETURN(const Policy policy, Policy::Parse(text, file));
  if (const std::shared_ptr<const Rights> rights = policy.Named(caller)) {
    if (!scopes || *scopes == rights->scopes) return absl::OkStatus();
    return absl::InvalidArgumentError(absl::StrCat(
        file, " gives ", caller, " other scopes; change them there, and leave --scopes out"));
  }
  text += TableFor(caller, scopes.value_or(std::set{Scope::kObserve, Scope::kAct, Scope::kLaunch}));
  if (!Policy::Parse(text, file).ok()) {
    return absl::FailedPreconditionError(absl::StrCat(
        file, " has `callers` as an inline table, which cannot grow; add ", caller, " to it"));
  }
  return Write(layout::kPolicy, text);
}

absl::StatusOr<std::string> Issuer::IssueToken(const std::string& caller) {
  // The prefix lets secret scanners know it.
  std::string token = "bst_" + RandomHex(kTokenBytes);
  issued_.tokens[Sha256Hex(token)].caller = caller;
  RETURN_IF_ERROR(Write(layout::kIssued, issued_.ToToml()));
  return token;
}

absl::StatusOr<KeyPair> Issuer::IssueCertificate(const std::string& caller) {
  ASSIGN_OR_RETURN(const KeyPair authority, Authority());
  KeyPair pair;
  ASSIGN_OR_RETURN(pair.key, NewTlsKey());
  ASSIGN_OR_RETURN(pair.certificate,
                   CertifyClient(authority, pair.key, caller, SystemClock().WallNow()));
  ASSIGN_OR_RETURN(const CertificateFacts facts, ReadCertificate(pair.certificate));
  issued_.certificates[facts.sha256].caller = caller;
  RETURN_IF_ERROR(Write(layout::kIssued, issued_.ToToml()));
  return pair;
}

absl::StatusOr<int> Issuer::Revoke(const std::string& caller) {
  int count = 0;
  std::set<std::string> known;
  for (auto* credentials : {&issued_.tokens, &issued_.certificates}) {
    for (auto& [digest, credential] : *credentials) {
      known.insert(credential.caller);
      if (credential.caller == caller && !std::exchange(credential.revoked, true)) ++count;
    }
  }
  if (!known.contains(caller)) {
    return absl::NotFoundError(absl::StrCat("nothing was issued to ", caller, " in ",
                                            folder_.string(), known.empty() ? "" : "; it has ",
                                            absl::StrJoin(known, ", ")));
  }
  RETURN_IF_ERROR(Write(layout::kIssued, issued_.ToToml()));
  return count;
}

}  // namespace backseat::cli

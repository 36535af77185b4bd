#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "common/crypto/certificates.h"
#include "common/model/rights.h"
#include "common/os/unique_fd.h"
#include "common/state/access/credential_list.h"

namespace backseat::cli {

// Changes a credentials directory, which it has to itself. Servers may read it meanwhile.
class Issuer {
 public:
  static absl::StatusOr<Issuer> Open(const std::filesystem::path& folder);

  // Makes a CA and a server certificate if there is neither, and adds `host` to a certificate that
  // this CA issued. One from elsewhere is never replaced.
  absl::Status ProvideForHost(const std::string& host);
  // Issues the server's certificate anew, for its key and its hosts, and `more_hosts`.
  absl::StatusOr<CertificateFacts> Renew(const std::vector<std::string>& more_hosts);
  // What clients verify the server against. Empty if that is not this CA.
  std::string ServerAuthority() const;

  // Adds a table for the caller to the policy, unless it has one. That must then agree with
  // `scopes`, if they are given.
  absl::Status Enroll(const std::string& caller, const std::optional<std::set<Scope>>& scopes);

  absl::StatusOr<std::string> IssueToken(const std::string& caller);
  absl::StatusOr<KeyPair> IssueCertificate(const std::string& caller);
  // Each token and certificate of the caller that was issued here. Gives their number.
  absl::StatusOr<int> Revoke(const std::string& caller);

 private:
  Issuer(std::filesystem::path folder, UniqueFd lock)
      : folder_(std::move(folder)), lock_(std::move(lock)) {}

  bool Has(const char* name) const { return std::filesystem::exists(folder_ / name); }
  absl::Status Write(const char* name, const absl::StatusOr<std::string>& content) const;
  absl::StatusOr<std::string> KeyIn(const char* name) const;
  absl::StatusOr<KeyPair> Authority() const;

  std::filesystem::path folder_;
  UniqueFd lock_;
  CredentialList issued_;
};

}  // namespace backseat::cli

#pragma once

#include <map>
#include <string>

#include "absl/status/statusor.h"

namespace backseat {

// The names inside a credentials directory. A server only reads it, so many can share one.
namespace credentials_layout {

inline constexpr const char* kAuthority = "ca.pem";
// Needed only to issue certificates, not to serve.
inline constexpr const char* kAuthorityKey = "ca.key";
inline constexpr const char* kServerCertificate = "server.pem";
inline constexpr const char* kServerKey = "server.key";
inline constexpr const char* kIssued = "issued.toml";
inline constexpr const char* kPolicy = "policy.toml";

}  // namespace credentials_layout

struct Credential {
  std::string caller;
  bool revoked = false;
};

// The tokens and client certificates that were issued, each by the hex SHA-256 of the token or of
// the certificate's DER. It holds no secret.
struct CredentialList {
  // An error starts with "FILE:LINE: ".
  static absl::StatusOr<CredentialList> Parse(absl::string_view text, const std::string& file);
  std::string ToToml() const;

  std::map<std::string, Credential> tokens;
  std::map<std::string, Credential> certificates;
};

}  // namespace backseat

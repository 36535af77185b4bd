#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "common/base/clock.h"

// X.509 for TLS. Certificates and keys are PEM, and the first certificate of a chain is the one
// meant. An error's message reads on after the name of the file.
namespace backseat {

struct CertificateFacts {
  // Empty unless it has exactly one.
  std::string common_name;
  // Of its DER.
  std::string sha256;
  WallTime expiry;
  // Its alternative names: DNS names and IP addresses.
  std::vector<std::string> hosts;
};

absl::StatusOr<CertificateFacts> ReadCertificate(absl::string_view certificate);

// A DNS name or an IP address, without brackets.
bool CoversHost(absl::string_view certificate, const std::string& host);
// Whether the chain leads to one of `authorities`, whatever the date.
bool ChainsTo(absl::string_view chain, absl::string_view authorities);

struct KeyPair {
  std::string certificate;
  std::string key;
};

// The key must be unencrypted, and the certificate's own.
absl::Status CheckKeyPair(const KeyPair& pair);

// ECDSA on P-256, which every TLS library takes.
absl::StatusOr<std::string> NewTlsKey();

// Each makes a certificate for `key` that serves only that purpose.
absl::StatusOr<std::string> CertifyAuthority(const std::string& key, WallTime now);
absl::StatusOr<std::string> CertifyServer(const KeyPair& authority, const std::string& key,
                                          const std::vector<std::string>& hosts, WallTime now);
absl::StatusOr<std::string> CertifyClient(const KeyPair& authority, const std::string& key,
                                          const std::string& caller, WallTime now);

}  // namespace backseat

#pragma once

#include <openssl/types.h>

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace backseat {

// An Ed25519 public key. Copies are cheap, and it is thread-safe.
class VerifyingKey {
 public:
  // Takes a PEM SubjectPublicKeyInfo.
  static absl::StatusOr<VerifyingKey> FromPem(absl::string_view pem);

  bool Verifies(absl::string_view message, absl::string_view signature) const;
  std::string Pem() const;
  // The hex SHA-256 of the DER SubjectPublicKeyInfo.
  const std::string& id() const { return id_; }

 private:
  friend class SigningKey;
  explicit VerifyingKey(EVP_PKEY* owned);

  std::shared_ptr<EVP_PKEY> key_;
  std::string id_;
};

// An Ed25519 private key. Copies are cheap, and it is thread-safe.
class SigningKey {
 public:
  static SigningKey Generate();
  // Takes unencrypted PEM PKCS #8.
  static absl::StatusOr<SigningKey> FromPem(absl::string_view pem);

  std::string Sign(absl::string_view message) const;
  std::string Pem() const;
  const VerifyingKey& verifying_key() const { return pair_; }

 private:
  explicit SigningKey(EVP_PKEY* owned);

  VerifyingKey pair_;
};

}  // namespace backseat

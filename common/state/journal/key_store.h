#pragma once

#include <filesystem>
#include <string>

#include "absl/status/statusor.h"
#include "common/state/journal/receipt.h"

namespace backseat {

struct Keys {
  // Signs receipts.
  SigningKey signing;
  // Keys the digests of typed text, so that a guess cannot be checked against them.
  std::string secret;
  // Every key that has signed here.
  KeyRing public_keys;
};

// Makes the keys that are missing only in a state directory that has never been
// served. A damaged key is never replaced.
absl::StatusOr<Keys> LoadKeys(const std::filesystem::path& state_dir);

// The key in `file`, whose content is `pem`, if its public half lies beside it.
absl::StatusOr<SigningKey> ParseSigningKey(absl::string_view pem,
                                           const std::filesystem::path& file);

// Makes the key that the next rotation takes, unless it is there, and lists its public half.
absl::StatusOr<VerifyingKey> PrepareNextKey(const std::filesystem::path& state_dir);
// Replaces the signing key with that one. The old key's public half stays. A server may be running.
absl::StatusOr<VerifyingKey> RotateSigningKey(const std::filesystem::path& state_dir);

// A new key for this run's grants, whose public half the services can now read.
absl::StatusOr<SigningKey> PublishGrantKey(const std::filesystem::path& state_dir);

}  // namespace backseat

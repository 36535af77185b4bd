#pragma once

#include <filesystem>
#include <functional>

#include "common/crypto/ed25519.h"

namespace backseat {

// The signing key of a state directory, followed through rotations. Copies are cheap, and it is
// thread-safe.
class ReceiptSigner {
 public:
  // `loaded` is used until the file holds another good key.
  ReceiptSigner(const std::filesystem::path& state_dir, const SigningKey& loaded);

  SigningKey key() const { return current_(); }

 private:
  std::function<SigningKey()> current_;
};

}  // namespace backseat

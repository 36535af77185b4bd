#include "common/crypto/passphrase.h"

#include <openssl/evp.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "common/base/utf8.h"
#include "common/crypto/digest.h"

namespace backseat {
namespace {

constexpr size_t kSaltBytes = 16;
constexpr size_t kStretchedBytes = 32;
// Stored hashes depend on these.
constexpr uint64_t kScryptCost = 1U << 15U;
constexpr uint64_t kScryptBlock = 8;
constexpr uint64_t kScryptMemory = 64U << 20U;

// Empty if it fails, which no hash equals.
std::string Stretch(absl::string_view salt, absl::string_view passphrase) {
  std::array<unsigned char, kStretchedBytes> key{};
  if (EVP_PBE_scrypt(passphrase.data(), passphrase.size(),
                     reinterpret_cast<const unsigned char*>(salt.data()), salt.size(), kScryptCost,
                     kScryptBlock, 1, kScryptMemory, key.data(), key.size()) != 1) {
    return "";
  }
  return absl::StrCat("scrypt:", salt, ":",
                      absl::BytesToHexString({reinterpret_cast<char*>(key.data()), key.size()}));
}

}  // namespace

std::string HashPassphrase(absl::string_view passphrase) {
  return Stretch(RandomHex(kSaltBytes), passphrase);
}

bool IsPassphraseHash(absl::string_view text) {
  const std::vector<absl::string_view> parts = absl::StrSplit(text, ':');
  const auto is_hex = [](absl::string_view digits, size_t bytes) {
    return digits.size() == 2 * bytes && std::ranges::all_of(digits, absl::ascii_isxdigit);
  };
  return parts.size() == 3 && parts[0] == "scrypt" && is_hex(parts[1], kSaltBytes) &&
         is_hex(parts[2], kStretchedBytes);
}

bool IsPassphraseOf(absl::string_view hash, absl::string_view passphrase) {
  if (!IsPassphraseHash(hash)) return false;
  const std::vector<absl::string_view> parts = absl::StrSplit(hash, ':');
  return IsSameSecret(Stretch(parts[1], passphrase), hash);
}

absl::StatusOr<std::string> ReadUnseen(const char* prompt, bool twice) {
  std::array<char, BUFSIZ> line{};
  if (EVP_read_pw_string(line.data(), line.size() - 1, prompt, twice ? 1 : 0) == 0) {
    return ToValidUtf8(absl::StripSuffix(line.data(), "\r"));
  }
  return absl::CancelledError(twice ? "it was not typed the same twice; try again"
                                    : "nothing was typed");
}

}  // namespace backseat

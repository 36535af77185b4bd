#include "common/crypto/digest.h"

#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>
#include <openssl/sha.h>

#include <array>
#include <cstdlib>
#include <span>
#include <vector>

#include "absl/strings/escaping.h"
#include "spdlog/spdlog.h"

namespace backseat {
namespace {

using Sha256Digest = std::array<unsigned char, SHA256_DIGEST_LENGTH>;

// Going on with a zeroed digest or id would be worse than stopping.
void Require(bool worked) {
  if (worked) return;
  spdlog::critical("OpenSSL gives no SHA-256 or no random bytes; check its configuration");
  std::abort();
}

std::string Hex(std::span<const unsigned char> bytes) {
  return absl::BytesToHexString({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

}  // namespace

std::string Sha256Hex(absl::string_view bytes) {
  Sha256Digest digest{};
  Require(SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(),
                 digest.data()) != nullptr);
  return Hex(digest);
}

std::string HmacSha256Hex(absl::string_view key, absl::string_view bytes) {
  Sha256Digest digest{};
  Require(HMAC(EVP_sha256(), key.data(), static_cast<int>(key.size()),
               reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data(),
               nullptr) != nullptr);
  return Hex(digest);
}

bool IsSameSecret(absl::string_view a, absl::string_view b) {
  return a.size() == b.size() && CRYPTO_memcmp(a.data(), b.data(), a.size()) == 0;
}

Sha256::Sha256() : context_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
  Require(EVP_DigestInit_ex(context_.get(), EVP_sha256(), nullptr) == 1);
}

void Sha256::Add(absl::string_view bytes) {
  Require(EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size()) == 1);
}

std::string Sha256::Finish() {
  Sha256Digest digest{};
  Require(EVP_DigestFinal_ex(context_.get(), digest.data(), nullptr) == 1);
  return Hex(digest);
}

std::string FromHex(absl::string_view hex) {
  std::string bytes(hex.size() / 2, '\0');
  size_t length = 0;
  const int done = OPENSSL_hexstr2buf_ex(reinterpret_cast<unsigned char*>(bytes.data()),
                                         bytes.size(), &length, std::string(hex).c_str(), '\0');
  return done == 1 ? bytes : "";
}

std::string RandomHex(size_t byte_count) {
  std::vector<unsigned char> bytes(byte_count);
  Require(RAND_bytes(bytes.data(), static_cast<int>(byte_count)) == 1);
  return Hex(bytes);
}

}  // namespace backseat

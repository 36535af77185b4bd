#include "common/crypto/ed25519.h"

#include <openssl/evp.h>
#include <openssl/pem.h>
#include <sodium.h>

#include <algorithm>
#include <cstdlib>

#include "common/crypto/digest.h"
#include "common/crypto/pem_io.h"
#include "spdlog/spdlog.h"

// OpenSSL reads and writes the keys. libsodium signs and verifies, which every call between the
// services needs, in under half the time.

namespace backseat {
namespace {

void RequireEd25519(bool worked) {
  if (worked) return;
  spdlog::critical("OpenSSL or libsodium cannot do Ed25519; check their configuration");
  std::abort();
}

const unsigned char* Bytes(absl::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

template <typename Write>
std::string Written(Write write) {
  std::optional<std::string> written = WrittenToBio(write);
  RequireEd25519(written.has_value());
  return std::move(written).value_or("");
}

// Null unless `pem` holds an Ed25519 key.
EVP_PKEY* ReadPem(absl::string_view pem, decltype(&PEM_read_bio_PUBKEY) read) {
  EVP_PKEY* key = read(BioReading(pem).get(), nullptr, NoPassphrase, nullptr);
  if (key != nullptr && EVP_PKEY_get_id(key) == EVP_PKEY_ED25519) return key;
  EVP_PKEY_free(key);
  return nullptr;
}

}  // namespace

VerifyingKey::VerifyingKey(EVP_PKEY* owned)
    : key_(owned, EVP_PKEY_free),
      id_(Sha256Hex(Written([&](BIO* bio) { return i2d_PUBKEY_bio(bio, owned); }))) {
  size_t size = raw_.size();
  RequireEd25519(sodium_init() >= 0 && EVP_PKEY_get_raw_public_key(owned, raw_.data(), &size) == 1);
}

absl::StatusOr<VerifyingKey> VerifyingKey::FromPem(absl::string_view pem) {
  EVP_PKEY* key = ReadPem(pem, PEM_read_bio_PUBKEY);
  if (key == nullptr) return absl::InvalidArgumentError("not an Ed25519 public key in PEM form");
  return VerifyingKey(key);
}

bool VerifyingKey::Verifies(absl::string_view message, absl::string_view signature) const {
  return signature.size() == crypto_sign_ed25519_BYTES &&
         crypto_sign_ed25519_verify_detached(Bytes(signature), Bytes(message), message.size(),
                                             raw_.data()) == 0;
}

std::string VerifyingKey::Pem() const {
  return Written([&](BIO* bio) { return PEM_write_bio_PUBKEY(bio, key_.get()); });
}

SigningKey::SigningKey(EVP_PKEY* owned)
    : pair_(owned), raw_(new Raw, [](Raw* raw) {
        sodium_memzero(raw->data(), raw->size());
        delete raw;
      }) {
  size_t size = crypto_sign_ed25519_SEEDBYTES;
  RequireEd25519(EVP_PKEY_get_raw_private_key(owned, raw_->data(), &size) == 1);
  std::ranges::copy(pair_.raw_, raw_->begin() + crypto_sign_ed25519_SEEDBYTES);
}

SigningKey SigningKey::Generate() {
  return SigningKey(EVP_PKEY_Q_keygen(nullptr, nullptr, "ED25519"));
}

absl::StatusOr<SigningKey> SigningKey::FromPem(absl::string_view pem) {
  EVP_PKEY* key = ReadPem(pem, PEM_read_bio_PrivateKey);
  if (key == nullptr) return absl::InvalidArgumentError("not an Ed25519 private key in PEM form");
  return SigningKey(key);
}

std::string SigningKey::Sign(absl::string_view message) const {
  std::string signature(crypto_sign_ed25519_BYTES, '\0');
  RequireEd25519(crypto_sign_ed25519_detached(reinterpret_cast<unsigned char*>(signature.data()),
                                              nullptr, Bytes(message), message.size(),
                                              raw_->data()) == 0);
  return signature;
}

std::string SigningKey::Pem() const {
  return Written([&](BIO* bio) {
    return PEM_write_bio_PrivateKey(bio, pair_.key_.get(), nullptr, nullptr, 0, nullptr, nullptr);
  });
}

}  // namespace backseat

#include "common/crypto/ed25519.h"

#include <openssl/evp.h>
#include <openssl/pem.h>

#include <algorithm>
#include <cstdlib>

#include "common/crypto/digest.h"
#include "common/crypto/pem_io.h"
#include "spdlog/spdlog.h"

namespace backseat {
namespace {

void RequireEd25519(bool worked) {
  if (worked) return;
  spdlog::critical("OpenSSL cannot do Ed25519; check its configuration");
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

std::shared_ptr<EVP_MD_CTX> NewContext() { return {EVP_MD_CTX_new(), EVP_MD_CTX_free}; }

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
      id_(Sha256Hex(Written([&](BIO* bio) { return i2d_PUBKEY_bio(bio, owned); }))) {}

absl::StatusOr<VerifyingKey> VerifyingKey::FromPem(absl::string_view pem) {
  EVP_PKEY* key = ReadPem(pem, PEM_read_bio_PUBKEY);
  if (key == nullptr) return absl::InvalidArgumentError("not an Ed25519 public key in PEM form");
  return VerifyingKey(key);
}

bool VerifyingKey::Verifies(absl::string_view message, absl::string_view signature) const {
  const auto context = NewContext();
  return EVP_DigestVerifyInit(context.get(), nullptr, nullptr, nullptr, key_.get()) == 1 &&
         EVP_DigestVerify(context.get(), Bytes(signature), signature.size(), Bytes(message),
                          message.size()) == 1;
}

std::string VerifyingKey::Pem() const {
  return Written([&](BIO* bio) { return PEM_write_bio_PUBKEY(bio, key_.get()); });
}

SigningKey::SigningKey(EVP_PKEY* owned) : pair_(owned) {}

SigningKey SigningKey::Generate() {
  return SigningKey(EVP_PKEY_Q_keygen(nullptr, nullptr, "ED25519"));
}

absl::StatusOr<SigningKey> SigningKey::FromPem(absl::string_view pem) {
  EVP_PKEY* key = ReadPem(pem, PEM_read_bio_PrivateKey);
  if (key == nullptr) return absl::InvalidArgumentError("not an Ed25519 private key in PEM form");
  return SigningKey(key);
}

std::string SigningKey::Sign(absl::string_view message) const {
  size_t size = EVP_PKEY_get_size(pair_.key_.get());
  std::string signature(size, '\0');
  const auto context = NewContext();
  RequireEd25519(EVP_DigestSignInit(context.get(), nullptr, nullptr, nullptr, pair_.key_.get()) ==
                     1 &&
                 EVP_DigestSign(context.get(), reinterpret_cast<unsigned char*>(signature.data()),
                                &size, Bytes(message), message.size()) == 1);
  return signature;
}

std::string SigningKey::Pem() const {
  return Written([&](BIO* bio) {
    return PEM_write_bio_PrivateKey(bio, pair_.key_.get(), nullptr, nullptr, 0, nullptr, nullptr);
  });
}

}  // namespace backseat

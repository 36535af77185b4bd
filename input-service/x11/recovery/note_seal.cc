#include "input-service/x11/recovery/note_seal.h"

#include <openssl/evp.h>
#include <openssl/rand.h>

#include "absl/strings/str_cat.h"
#include "common/x11/property.h"

namespace backseat::x11 {
namespace {

// Sealed values follow the run and a nonce.
constexpr size_t kSealHeader = 2;

// Its own inverse.
void ApplyCipher(std::span<int64_t> values, const int64_t& nonce, const void* key) {
  auto* bytes = reinterpret_cast<unsigned char*>(values.data());
  // ChaCha20's block counter, then the nonce.
  const std::array<int64_t, 2> start{0, nonce};
  const std::shared_ptr<EVP_CIPHER_CTX> cipher(EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free);
  int size = static_cast<int>(values.size_bytes());
  if (EVP_EncryptInit(cipher.get(), EVP_chacha20(), static_cast<const unsigned char*>(key),
                      reinterpret_cast<const unsigned char*>(start.data())) != 1 ||
      EVP_EncryptUpdate(cipher.get(), bytes, &size, bytes, size) != 1) {
    std::abort();
  }
}

void Randomize(void* bytes, int count) {
  if (RAND_bytes(static_cast<unsigned char*>(bytes), count) != 1) std::abort();
}

}  // namespace

std::string RunAtomName(int64_t run) { return absl::StrCat("_BACKSEAT_INPUT_RUN_", run); }

NoteSeal::NoteSeal(const Connection& x, int64_t run) : x_(x), run_(run) {
  Randomize(key_.data(), sizeof(key_));
  xcb_change_property(x.get(), XCB_PROP_MODE_REPLACE, x.root(), x.Atom(RunAtomName(run)),
                      XCB_ATOM_INTEGER, 8, key_.size(), key_.data());
  x.Sync();
}

std::vector<int64_t> NoteSeal::Seal(std::span<const int64_t> values) const {
  int64_t nonce = 0;
  Randomize(&nonce, sizeof(nonce));
  std::vector<int64_t> sealed{run_, nonce};
  sealed.insert(sealed.end(), values.begin(), values.end());
  ApplyCipher(std::span(sealed).subspan(kSealHeader), nonce, key_.data());
  return sealed;
}

std::vector<int64_t> NoteSeal::Open(const Connection& x, std::span<const int64_t> sealed) {
  if (sealed.size() <= kSealHeader) return {};
  const Property key(x, x.root(), RunAtomName(sealed[0]));
  if (key.bytes().size() != sizeof(key_)) return {};
  std::vector<int64_t> values(sealed.begin() + kSealHeader, sealed.end());
  ApplyCipher(values, sealed[1], key.bytes().data());
  return values;
}

void NoteSeal::Discard(const Connection& x, int64_t run) {
  xcb_delete_property(x.get(), x.root(), x.Atom(RunAtomName(run)));
  x.Sync();
}

}  // namespace backseat::x11

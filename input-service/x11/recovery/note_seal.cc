#include "input-service/x11/recovery/note_seal.h"

#include <sodium.h>

#include "absl/strings/str_cat.h"
#include "common/x11/property.h"

namespace backseat::x11 {
namespace {

// Sealed values follow the run and a nonce.
constexpr size_t kSealHeader = 2;
static_assert(crypto_stream_chacha20_NONCEBYTES == sizeof(int64_t));

// Its own inverse.
void ApplyCipher(std::span<int64_t> values, const int64_t& nonce, const void* key) {
  auto* bytes = reinterpret_cast<unsigned char*>(values.data());
  crypto_stream_chacha20_xor(bytes, bytes, values.size_bytes(),
                             reinterpret_cast<const unsigned char*>(&nonce),
                             static_cast<const unsigned char*>(key));
}

}  // namespace

std::string RunAtomName(int64_t run) { return absl::StrCat("_BACKSEAT_INPUT_RUN_", run); }

NoteSeal::NoteSeal(const Connection& x, int64_t run) : x_(x), run_(run) {
  static_assert(sizeof(key_) == crypto_stream_chacha20_KEYBYTES);
  if (sodium_init() < 0) std::abort();
  crypto_stream_chacha20_keygen(key_.data());
  xcb_change_property(x.get(), XCB_PROP_MODE_REPLACE, x.root(), x.Atom(RunAtomName(run)),
                      XCB_ATOM_INTEGER, 8, key_.size(), key_.data());
  x.Sync();
}

std::vector<int64_t> NoteSeal::Seal(std::span<const int64_t> values) const {
  int64_t nonce = 0;
  randombytes_buf(&nonce, sizeof(nonce));
  std::vector<int64_t> sealed{run_, nonce};
  sealed.insert(sealed.end(), values.begin(), values.end());
  ApplyCipher(std::span(sealed).subspan(kSealHeader), nonce, key_.data());
  return sealed;
}

std::vector<int64_t> NoteSeal::Open(const Connection& x, std::span<const int64_t> sealed) {
  if (sealed.size() <= kSealHeader) return {};
  const Property key(x, x.root(), RunAtomName(sealed[0]));
  if (key.bytes().size() != crypto_stream_chacha20_KEYBYTES) return {};
  std::vector<int64_t> values(sealed.begin() + kSealHeader, sealed.end());
  ApplyCipher(values, sealed[1], key.bytes().data());
  return values;
}

void NoteSeal::Discard(const Connection& x, int64_t run) {
  xcb_delete_property(x.get(), x.root(), x.Atom(RunAtomName(run)));
  x.Sync();
}

}  // namespace backseat::x11

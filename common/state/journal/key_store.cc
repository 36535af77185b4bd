#include "common/state/journal/key_store.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "common/base/status_macros.h"
#include "common/crypto/digest.h"
#include "common/os/files.h"
#include "common/state/journal/journal_audit.h"
#include "common/state/state_dir.h"

namespace backseat {
namespace {

namespace fs = std::filesystem;

constexpr absl::string_view kSecretPrefix = "backseat-secret-v1 ";
constexpr size_t kSecretBytes = 32;

absl::Status Damaged(const fs::path& path, absl::string_view how) {
  return absl::DataLossError(absl::StrCat(
      path.string(), " is ", how, "; restore it from a backup, or use another state directory"));
}

template <typename Make>
absl::StatusOr<std::string> ReadOrCreate(const fs::path& path, bool may_create, Make make) {
  absl::StatusOr<std::string> found = ReadFile(path);
  if (!absl::IsNotFound(found.status())) return found;
  if (!may_create) return Damaged(path, "missing");
  std::string made = make();
  RETURN_IF_ERROR(ReplaceFile(path, made, Survives::kPowerLoss));
  return made;
}

absl::StatusOr<std::string> LoadSecret(const fs::path& path, bool may_create) {
  ASSIGN_OR_RETURN(const std::string text, ReadOrCreate(path, may_create, [] {
                     return absl::StrCat(kSecretPrefix, RandomHex(kSecretBytes), "\n");
                   }));
  absl::string_view hex = absl::StripAsciiWhitespace(text);
  if (!absl::ConsumePrefix(&hex, kSecretPrefix) || hex.size() != 2 * kSecretBytes ||
      !std::ranges::all_of(hex, absl::ascii_isxdigit)) {
    return Damaged(path, "damaged");
  }
  return FromHex(hex);
}

// `serve`, `authorize` and `rotate-key` may run side by side.
absl::StatusOr<UniqueFd> LockKeys(const fs::path& state_dir) {
  constexpr auto kPatience = std::chrono::seconds(30);
  RETURN_IF_ERROR(ClaimStateDir(state_dir));
  RETURN_IF_ERROR(MakePrivateDirectory(state_dir / state_layout::kKeys));
  return LockFile(state_dir / state_layout::kKeysLock, SystemClock().Now() + kPatience);
}

fs::path PublicHalf(const fs::path& file, const SigningKey& key) {
  return file.parent_path() / (key.verifying_key().id() + ".pub");
}

absl::StatusOr<SigningKey> LoadSigningKey(const fs::path& file, bool may_create) {
  ASSIGN_OR_RETURN(const std::string pem,
                   ReadOrCreate(file, may_create, [] { return SigningKey::Generate().Pem(); }));
  if (const absl::StatusOr<SigningKey> key = SigningKey::FromPem(pem); key.ok() && may_create) {
    const auto public_half = [&] { return key->verifying_key().Pem(); };
    RETURN_IF_ERROR(ReadOrCreate(PublicHalf(file, *key), true, public_half).status());
  }
  return ParseSigningKey(pem, file);
}

absl::StatusOr<VerifyingKey> MakeNextKey(const fs::path& state_dir, bool rotate) {
  const fs::path current = state_dir / state_layout::kSigningKey;
  std::error_code error;
  if (!fs::exists(current, error)) {
    return absl::NotFoundError(current.string() + " is missing; give the server's --state-dir");
  }
  ASSIGN_OR_RETURN(const UniqueFd lock, LockKeys(state_dir));
  const fs::path next = current.parent_path() / "next.key";
  ASSIGN_OR_RETURN(const SigningKey key, LoadSigningKey(next, /*may_create=*/true));
  if (rotate) {
    if (rename(next.c_str(), current.c_str()) != 0) {
      return absl::ErrnoToStatus(errno, "cannot replace " + current.string());
    }
    RETURN_IF_ERROR(SyncDirectory(current.parent_path()));
  }
  return key.verifying_key();
}

}  // namespace

absl::StatusOr<SigningKey> ParseSigningKey(absl::string_view pem, const fs::path& file) {
  absl::StatusOr<SigningKey> key = SigningKey::FromPem(pem);
  if (!key.ok()) return Damaged(file, key.status().message());
  // Damage can leave a valid key that is another one; its public half tells.
  std::error_code error;
  if (fs::exists(PublicHalf(file, *key), error)) return key;
  return Damaged(file, "not the private half of any public key beside it");
}

absl::StatusOr<Keys> LoadKeys(const fs::path& state_dir) {
  ASSIGN_OR_RETURN(const UniqueFd lock, LockKeys(state_dir));
  std::error_code error;
  const bool may_create = !fs::exists(state_dir / state_layout::kFormat, error) &&
                          !fs::exists(state_dir / state_layout::kJournal, error);
  ASSIGN_OR_RETURN(SigningKey signing,
                   LoadSigningKey(state_dir / state_layout::kSigningKey, may_create));
  ASSIGN_OR_RETURN(std::string secret, LoadSecret(state_dir / state_layout::kSecret, may_create));
  ASSIGN_OR_RETURN(KeyRing public_keys, ReadPublicKeys(state_dir));
  return Keys{std::move(signing), std::move(secret), std::move(public_keys)};
}

absl::StatusOr<VerifyingKey> PrepareNextKey(const fs::path& state_dir) {
  return MakeNextKey(state_dir, /*rotate=*/false);
}

absl::StatusOr<VerifyingKey> RotateSigningKey(const fs::path& state_dir) {
  return MakeNextKey(state_dir, /*rotate=*/true);
}

absl::StatusOr<SigningKey> PublishGrantKey(const fs::path& state_dir) {
  SigningKey key = SigningKey::Generate();
  RETURN_IF_ERROR(ReplaceFile(state_dir / state_layout::kGrantPublicKey, key.verifying_key().Pem(),
                              Survives::kProcessCrash));
  return key;
}

}  // namespace backseat

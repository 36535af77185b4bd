#include "clients/cli/journal/key_flags.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "backseat/v1/desktop.pb.h"
#include "clients/cli/output.h"
#include "clients/cli/values.h"
#include "common/state/journal/journal_audit.h"

namespace backseat::cli {

void KeyFlags::AddTo(Command command, const std::string& otherwise) {
  command
      .Value("--key", "PEM", "A public key's file; may be repeated. Default: " + otherwise,
             Then(ParsePath, [this](const std::string& path) { files.push_back(path); }))
      .Repeated();
}

absl::StatusOr<KeyRing> KeyFlags::Load(const Locations& locations) const {
  if (files.empty()) {
    ASSIGN_OR_RETURN(const std::filesystem::path state_dir, locations.StateDir());
    absl::StatusOr<KeyRing> keys = ReadPublicKeys(state_dir);
    if (keys.ok()) return keys;
    return absl::NotFoundError(
        absl::StrCat(keys.status().message(), "; give the server's --state-dir, or its --key"));
  }
  KeyRing keys;
  for (const std::string& file : files) {
    ASSIGN_OR_RETURN(const std::string pem, ReadInput(file));
    const absl::StatusOr<VerifyingKey> key = VerifyingKey::FromPem(pem);
    if (!key.ok())
      return absl::InvalidArgumentError(absl::StrCat(file, " is ", key.status().message()));
    keys.push_back(*key);
  }
  return keys;
}

// An id is worked out from the key itself, so the server cannot pass one key off as another.
absl::StatusOr<KeyRing> FetchKeys(const Connection& server,
                                  const std::vector<std::string>& pinned) {
  ASSIGN_OR_RETURN(const auto desktop,
                   server.Call<v1::GetDesktopResponse>(v1::GetDesktopRequest()));
  KeyRing keys;
  for (const v1::PublicKey& listed : desktop.public_keys()) {
    const absl::StatusOr<VerifyingKey> key = VerifyingKey::FromPem(listed.pem());
    if (key.ok() && (pinned.empty() || std::ranges::count(pinned, key->id()) > 0)) {
      keys.push_back(*key);
    }
  }
  if (!keys.empty()) return keys;
  return absl::DataLossError(
      "the server has none of the settings' receipt_keys; it is another desktop, or has another "
      "state directory");
}

}  // namespace backseat::cli

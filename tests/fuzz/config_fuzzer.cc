// The policy, the list of credentials, a client's settings and an address.

#include <unistd.h>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "clients/cpp/settings.h"
#include "common/os/files.h"
#include "common/state/access/credential_list.h"
#include "common/state/access/policy.h"
#include "tests/fuzz/fuzzer.h"

void backseat::Fuzz(const std::string& bytes) {
  const absl::StatusOr<Policy> policy = Policy::Parse(bytes, "file");
  Require(policy.ok() || absl::StartsWith(policy.status().message(), "file:"));
  if (const absl::StatusOr<CredentialList> list = CredentialList::Parse(bytes, "file"); list.ok()) {
    const absl::StatusOr<CredentialList> again = CredentialList::Parse(list->ToToml(), "file");
    Require(again.ok() && again->ToToml() == list->ToToml());
  }
  cli::ParseAddress(bytes).IgnoreError();

  // Settings can name other files, and only those beside them are this fuzzer's own.
  if (bytes.find_first_of("/\\") != std::string::npos) return;
  const std::filesystem::path folder =
      std::filesystem::temp_directory_path() / absl::StrCat("backseat-fuzz-", getpid());
  Require(MakePrivateDirectory(folder).ok());
  Require(ReplaceFile(folder / "settings", bytes, Survives::kProcessCrash).ok());
  cli::Settings::Load(folder / "settings", "").IgnoreError();
  std::filesystem::remove_all(folder);
}

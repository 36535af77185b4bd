#include "coordinator/journal/secret_store.h"

#include <google/protobuf/util/json_util.h>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "common/base/error_reason.h"
#include "common/base/status_macros.h"
#include "common/base/utf8.h"
#include "common/os/files.h"
#include "common/state/state_dir.h"

namespace backseat {
namespace {

// The file's first line. Each further one is a StoreSecretRequest in JSON.
constexpr const char* kSecretsFormat = "backseat-secrets 1\n";

}  // namespace

SecretStore::SecretStore(const std::filesystem::path& state_dir)
    : file_(state_dir / state_layout::kStoredSecrets) {}

absl::StatusOr<SecretStore::Secrets> SecretStore::Read() const {
  const absl::StatusOr<std::string> content = ReadFile(file_);
  if (absl::IsNotFound(content.status())) return Secrets();
  RETURN_IF_ERROR(content.status());
  const absl::Status damaged = absl::DataLossError(
      file_.string() + " is damaged, or from a later release; restore it, or remove it");
  absl::string_view lines = *content;
  if (!absl::ConsumePrefix(&lines, kSecretsFormat)) return damaged;
  Secrets secrets;
  for (const absl::string_view line : absl::StrSplit(lines, '\n', absl::SkipEmpty())) {
    v1::StoreSecretRequest stored;
    if (!google::protobuf::util::JsonStringToMessage(std::string(line), &stored).ok())
      return damaged;
    secrets[stored.secret().name()] = stored;
  }
  return secrets;
}

absl::Status SecretStore::Write(const Secrets& secrets) const {
  std::string content = kSecretsFormat;
  for (const auto& [name, stored] : secrets) {
    std::string json;
    static_cast<void>(google::protobuf::util::MessageToJsonString(stored, &json));
    absl::StrAppend(&content, json, "\n");
  }
  return ReplaceFile(file_, content, Survives::kPowerLoss);
}

absl::Status SecretStore::Put(const v1::StoreSecretRequest& secret) {
  const std::scoped_lock lock(changing_);
  ASSIGN_OR_RETURN(Secrets secrets, Read());
  secrets[secret.secret().name()] = secret;
  return Write(secrets);
}

absl::Status SecretStore::Remove(const std::string& name) {
  const std::scoped_lock lock(changing_);
  ASSIGN_OR_RETURN(Secrets secrets, Read());
  if (secrets.erase(name) > 0) return Write(secrets);
  return WithReason(
      absl::NotFoundError("no secret is called " + Quote(name) + "; `backseat secrets` lists them"),
      "SECRET_NOT_FOUND");
}

}  // namespace backseat

#include "common/state/access/credential_list.h"

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/model/rights.h"
#include "common/state/access/toml_table.h"

namespace backseat {
namespace {

using Credentials = std::map<std::string, Credential>;

constexpr size_t kDigestDigits = 64;

absl::StatusOr<Credentials> ReadCredentials(const TomlTable& root, const char* kind) {
  Credentials credentials;
  ASSIGN_OR_RETURN(const auto tables, root.NamedTables(kind));
  for (const auto& [digest, table] : tables) {
    if (digest.size() != kDigestDigits ||
        digest.find_first_not_of("0123456789abcdef") != std::string::npos) {
      return TomlTable::Error(table.node(), "name this table by a SHA-256, in lower-case hex");
    }
    RETURN_IF_ERROR(table.AllowOnly({"caller", "revoked"}));
    Credential& credential = credentials[digest];
    ASSIGN_OR_RETURN(credential.caller, table.String("caller"));
    ASSIGN_OR_RETURN(credential.revoked, table.Boolean("revoked"));
    if (const absl::Status name = CheckRemoteName(credential.caller); !name.ok()) {
      return TomlTable::Error(table.node(), name.message());
    }
  }
  return credentials;
}

// Neither a digest nor a remote caller's name needs escaping.
void WriteCredentials(const Credentials& credentials, const char* kind, std::string& text) {
  for (const auto& [digest, credential] : credentials) {
    absl::StrAppend(&text, "\n[", kind, ".", digest, "]\ncaller = \"", credential.caller, "\"\n",
                    credential.revoked ? "revoked = true\n" : "");
  }
}

}  // namespace

absl::StatusOr<CredentialList> CredentialList::Parse(absl::string_view text,
                                                     const std::string& file) {
  ASSIGN_OR_RETURN(const toml::table document, ParseVersionedToml(text, file));
  const TomlTable root(document);
  RETURN_IF_ERROR(root.AllowOnly({"version", "tokens", "certificates"}));
  CredentialList list;
  ASSIGN_OR_RETURN(list.tokens, ReadCredentials(root, "tokens"));
  ASSIGN_OR_RETURN(list.certificates, ReadCredentials(root, "certificates"));
  return list;
}

std::string CredentialList::ToToml() const {
  std::string text = "# Written by `backseat authorize` and `backseat revoke`.\nversion = 1\n";
  WriteCredentials(tokens, "tokens", text);
  WriteCredentials(certificates, "certificates", text);
  return text;
}

}  // namespace backseat

#include "absl/strings/str_cat.h"
#include "clients/cli/output.h"
#include "clients/cli/values.h"
#include "common/base/utf8.h"
#include "common/crypto/passphrase.h"
#include "common/os/files.h"
#include "common/state/access/policy.h"
#include "deploy/commands.h"

namespace backseat::cli {
namespace {

constexpr size_t kLeastPassphraseCharacters = 8;

struct ApproverFlags {
  std::string name;
  std::string policy;
};

std::string ApproverTable(const std::string& name, const std::string& hash) {
  return absl::StrCat("\n[callers.\"", name, R"("]
scopes = ["observe", "clipboard", "admin", "approve", "take_over"]
allow_password_apps = true
passphrase = ")",
                      hash, "\"\n");
}

absl::StatusOr<ExitCode> AddApprover(const ApproverFlags& flags) {
  const std::filesystem::path file = std::filesystem::weakly_canonical(flags.policy);
  RETURN_IF_ERROR(CheckSecretWritable(file));
  const bool is_new = !exists(file);
  ASSIGN_OR_RETURN(const std::string text,
                   is_new ? absl::StatusOr<std::string>("version = 1\n") : ReadFile(file));
  // Rules without an approver are an error, so the file is judged only with this one in it.
  const auto with = [&](const std::string& passphrase) {
    return text + ApproverTable(flags.name, HashPassphrase(passphrase));
  };
  if (const absl::Status trial = Policy::Parse(with(""), flags.policy).status(); !trial.ok()) {
    const absl::StatusOr<Policy> before = Policy::Parse(text, flags.policy);
    if (!before.ok() || before->Named(flags.name) == nullptr) return trial;
    return absl::AlreadyExistsError(
        absl::StrCat(flags.policy, " names ", flags.name,
                     " already; pick another name, or remove that table first"));
  }
  ASSIGN_OR_RETURN(const std::string passphrase,
                   ReadUnseen("A new passphrase, which no agent may know: ", /*twice=*/true));
  if (CountCharacters(passphrase) < kLeastPassphraseCharacters) {
    return absl::InvalidArgumentError(
        absl::StrCat("a passphrase takes at least ", kLeastPassphraseCharacters, " characters"));
  }
  // A server of another user may read it.
  const auto mode = is_new ? std::filesystem::perms::unknown : status(file).permissions();
  RETURN_IF_ERROR(ReplaceFile(file, with(passphrase), Survives::kPowerLoss));
  if (!is_new) permissions(file, mode);
  RETURN_IF_ERROR(Print(
      absl::StrCat(flags.name, " can approve once a server has been started with this policy\n")));
  return ExitCode::kDone;
}

}  // namespace

void AddApproverCommand(CommandLine& line) {
  Command command = line.Add("Asking a person", "add-approver",
                             "Name a person who can approve, and ask for their passphrase");
  auto& flags = command.Keep<ApproverFlags>();
  command
      .Value("name", "NAME", "Their name as a caller",
             [&](absl::string_view word) {
               flags.name = std::string(word);
               return CheckRemoteName(word);
             })
      .Required();
  command
      .Value("--policy", "FILE", "The policy to add them to. It is made if it is missing",
             Into(ParsePath, &flags.policy))
      .Required();
  command.Example("backseat add-approver ada --policy policy.toml");
  command.Runs([&] { return AddApprover(flags); });
}

}  // namespace backseat::cli

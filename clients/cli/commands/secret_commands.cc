#include "absl/strings/strip.h"
#include "clients/cli/client_flags.h"
#include "clients/cli/commands/commands.h"
#include "clients/cli/commands/text_words.h"
#include "common/base/utf8.h"
#include "common/crypto/passphrase.h"

namespace backseat::cli {
namespace {

constexpr const char* kSecretGroup = "Secrets";

// An editor's mark at the start and its line break at the end are no part of it.
absl::StatusOr<std::string> ReadSecretFile(absl::string_view path) {
  ASSIGN_OR_RETURN(const std::string content, ReadNamed(path));
  absl::string_view line = WithoutByteOrderMark(content);
  while (absl::ConsumeSuffix(&line, "\n") || absl::ConsumeSuffix(&line, "\r")) {
  }
  return ParseName(line);
}

void AddStoreSecret(CommandLine& line) {
  Command command = line.Add(kSecretGroup, "store-secret",
                             "Keep a password that agents can type, and never read");
  auto& request = command.Keep<v1::StoreSecretRequest>();
  auto& client = command.Keep<ClientFlags>();
  v1::Secret* secret = request.mutable_secret();
  command.Value("name", "NAME", "What agents call it", Into(ParseName, secret->mutable_name()))
      .Required();
  command
      .Value("--app", "NAME", "An app that it may be typed into; may be repeated",
             Then(ParseName, [secret](const std::string& app) { secret->add_apps(app); }))
      .Repeated()
      .Required();
  command.Value("--file", "FILE", "Take it from here; - is standard input. Default: ask",
                Into(ReadSecretFile, request.mutable_value()));
  client.AddServerFlags(command);
  command.Example("backseat store-secret shop --app chromium");
  command.Runs([&]() -> absl::StatusOr<ExitCode> {
    ASSIGN_OR_RETURN(const Connection server, client.Connect());
    if (request.value().empty()) {
      ASSIGN_OR_RETURN(*request.mutable_value(), ReadUnseen("The secret: ", /*twice=*/true));
    }
    RETURN_IF_ERROR(server.Call<v1::StoreSecretResponse>(request).status());
    return ExitCode::kDone;
  });
}

}  // namespace

void AddSecretCommands(CommandLine& line) {
  AddStoreSecret(line);

  Command list = line.Add(kSecretGroup, "secrets", "Name the stored secrets, and their apps");
  auto& lister = list.Keep<ClientFlags>();
  lister.AddTo(list);
  list.Runs([&] { return lister.CallAndShow<v1::ListSecretsResponse>(v1::ListSecretsRequest()); });

  Command remove = line.Add(kSecretGroup, "delete-secret", "Remove a stored secret");
  auto& request = remove.Keep<v1::DeleteSecretRequest>();
  auto& client = remove.Keep<ClientFlags>();
  remove.Value("name", "NAME", "From `backseat secrets`", Into(ParseName, request.mutable_name()))
      .Required();
  client.AddServerFlags(remove);
  remove.Runs([&] { return client.CallQuietly<v1::DeleteSecretResponse>(request); });
}

}  // namespace backseat::cli

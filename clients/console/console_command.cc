#include "clients/console/console_command.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "clients/cli/values.h"
#include "clients/console/web_guard.h"
#include "common/base/utf8.h"

namespace backseat::console {
namespace {

constexpr size_t kLeastSecretCharacters = 24;

absl::StatusOr<std::string> ReadLinkSecret(absl::string_view path) {
  const absl::StatusOr<std::string> content = cli::ReadInput(std::string(path));
  if (!content.ok())
    return absl::InvalidArgumentError(absl::StrCat("is of no use: ", content.status().message()));
  const absl::string_view secret = absl::StripAsciiWhitespace(WithoutByteOrderMark(*content));
  const auto fits_a_link = [](char c) {
    return absl::ascii_isalnum(c) || absl::StrContains("-_+/=", c);
  };
  if (secret.size() >= kLeastSecretCharacters && std::ranges::all_of(secret, fits_a_link))
    return std::string(secret);
  return absl::InvalidArgumentError(
      absl::StrCat("must hold one word of ", kLeastSecretCharacters,
                   " letters and digits or more; make one with `openssl rand -hex 24`"));
}

absl::Status CheckOptions(const Options& options) {
  if (options.certificate.empty() != options.key.empty())
    return absl::InvalidArgumentError("give both --certificate and --key");
  if (IsLoopback(options.listen.host)) return absl::OkStatus();
  if (options.certificate.empty()) {
    return absl::InvalidArgumentError(
        "beyond this machine the console needs TLS; give --certificate and --key, or forward its "
        "port with ssh");
  }
  const bool is_everywhere = options.listen.host == "0.0.0.0" || options.listen.host == "::";
  if (!is_everywhere || !options.origin.empty()) return absl::OkStatus();
  return absl::InvalidArgumentError(
      "on every interface the console must know its name; give --url");
}

}  // namespace

void AddConsoleCommand(cli::CommandLine& line, Run run) {
  cli::Command command =
      line.Add("Watching", "console", "Serve a page on which to watch, take over and approve");
  auto& options = command.Keep<Options>();
  auto& client = command.Keep<cli::ClientFlags>();
  command.Value("--listen", "HOST:PORT", "Default: a free port of 127.0.0.1",
                cli::Into(cli::ParseListenAddress, &options.listen));
  command.Value("--certificate", "FILE", "For TLS, which other machines need",
                cli::Into(cli::ParsePath, &options.certificate));
  command.Value("--key", "FILE", "The certificate's key", cli::Into(cli::ParsePath, &options.key));
  command.Value("--url", "URL", "What browsers dial, if that is another name or port",
                cli::Into(ParseOrigin, &options.origin));
  command.Value("--secret-file", "FILE", "The link's secret, so that it stays and is not printed",
                cli::Into(ReadLinkSecret, &options.secret));
  client.AddServerFlags(command);
  command.Example("backseat console --caller ada");
  command.Runs([&options, &client, run = std::move(run)]() -> absl::StatusOr<cli::ExitCode> {
    RETURN_IF_ERROR(CheckOptions(options));
    return run(options, client);
  });
}

void AddConsoleLauncher(cli::CommandLine& line, char** argv) {
  AddConsoleCommand(line, [argv](const Options&, const cli::ClientFlags&) {
    return cli::BecomeProgram(kProgram, argv);
  });
}

}  // namespace backseat::console

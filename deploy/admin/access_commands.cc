#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "clients/cli/locations.h"
#include "clients/cli/output.h"
#include "clients/cli/values.h"
#include "clients/cpp/settings.h"
#include "common/base/utf8.h"
#include "common/state/access/policy.h"
#include "common/state/journal/key_store.h"
#include "deploy/admin/issuer.h"
#include "deploy/commands.h"
#include "google/protobuf/util/time_util.h"

namespace backseat::cli {
namespace {

constexpr const char* kGroup = "Remote access";

struct AccessFlags {
  std::string credentials;
  std::string caller;
  Address address;
  std::optional<std::set<Scope>> scopes;
  bool certificate = false;
  std::string desktop;
  bool pin = true;
  Locations locations;
  std::string output;
  std::vector<std::string> hosts;
};

absl::StatusOr<std::string> ParseCaller(absl::string_view word) {
  RETURN_IF_ERROR(CheckRemoteName(word));
  return std::string(word);
}

absl::StatusOr<std::string> ParseDesktop(absl::string_view word) {
  if (std::ranges::all_of(word, absl::ascii_isgraph)) return ParseName(word);
  return absl::InvalidArgumentError("takes printable ASCII without spaces");
}

absl::StatusOr<std::set<Scope>> ParseScopes(absl::string_view words) {
  std::set<Scope> scopes;
  for (const absl::string_view word : absl::StrSplit(words, ',')) {
    ASSIGN_OR_RETURN(const Scope scope, ParseScope(absl::StripAsciiWhitespace(word)));
    scopes.insert(scope);
  }
  return scopes;
}

AccessFlags& AddCredentialsFlag(Command& command) {
  auto& flags = command.Keep<AccessFlags>();
  command
      .Value("--credentials", "DIR", "The directory that `backseat serve --credentials` reads",
             Into(ParsePath, &flags.credentials))
      .Required();
  return flags;
}

absl::StatusOr<Issuer> OpenExisting(const std::string& folder) {
  if (std::filesystem::is_directory(folder)) return Issuer::Open(folder);
  return absl::NotFoundError(folder + " is no directory; give the one of `backseat authorize`");
}

absl::StatusOr<ExitCode> Authorize(const AccessFlags& flags) {
  if (flags.address.host == "0.0.0.0" || flags.address.host == "::") {
    return absl::InvalidArgumentError("--address is what the client dials; name this machine");
  }
  RETURN_IF_ERROR(CheckSecretWritable(flags.output));
  Settings settings;
  settings.address = flags.address.ToString();
  settings.desktop = flags.desktop;
  if (flags.pin) {
    ASSIGN_OR_RETURN(const std::filesystem::path state_dir, flags.locations.StateDir());
    ASSIGN_OR_RETURN(const Keys keys, LoadKeys(state_dir));
    for (const VerifyingKey& key : keys.public_keys) settings.receipt_keys.push_back(key.id());
  }
  ASSIGN_OR_RETURN(Issuer issuer, Issuer::Open(flags.credentials));
  RETURN_IF_ERROR(issuer.Enroll(flags.caller, flags.scopes));
  RETURN_IF_ERROR(issuer.ProvideForHost(flags.address.host));
  settings.ca = issuer.ServerAuthority();
  if (flags.certificate) {
    ASSIGN_OR_RETURN(KeyPair pair, issuer.IssueCertificate(flags.caller));
    settings.certificate = std::move(pair.certificate);
    settings.key = std::move(pair.key);
  } else {
    ASSIGN_OR_RETURN(settings.token, issuer.IssueToken(flags.caller));
  }
  RETURN_IF_ERROR(WriteSecret(flags.output, settings.ToJson()));
  return ExitCode::kDone;
}

void AddAuthorize(CommandLine& line) {
  Command command = line.Add(kGroup, "authorize",
                             "Make a CA, certificates and a token, and print a client's settings");
  auto& flags = AddCredentialsFlag(command);
  command.Value("caller", "NAME", "The caller's name", Into(ParseCaller, &flags.caller)).Required();
  command
      .Value("--address", "HOST:PORT", "Where the client will reach the server",
             Into(ParseAddress, &flags.address))
      .Required();
  command.Value("--scopes", "LIST", "For a caller new to the policy. Default: observe,act,launch",
                Into(ParseScopes, &flags.scopes));
  command.Flag("--certificate", "Give a client certificate in place of a token",
               [&] { flags.certificate = true; });
  command.Value("--desktop", "NAME", "For a proxy that routes on the metadata backseat-desktop",
                Into(ParseDesktop, &flags.desktop));
  flags.locations.AddStateDirFlag(command);
  command.Flag("--no-pin", "Do not pin the state directory's receipt keys, as for many desktops",
               [&] { flags.pin = false; });
  command.Value("-o,--output", "FILE", "Write the settings here, with mode 0600",
                Into(ParsePath, &flags.output));
  command.Example("backseat authorize agent --credentials creds --address desk:7443 -o agent.json");
  command.Runs([&] { return Authorize(flags); });
}

void AddRevoke(CommandLine& line) {
  Command command = line.Add(kGroup, "revoke", "Void a caller's tokens and certificates, at once");
  auto& flags = AddCredentialsFlag(command);
  command.Value("caller", "NAME", "The caller's name", Into(ParseCaller, &flags.caller)).Required();
  command.Runs([&]() -> absl::StatusOr<ExitCode> {
    ASSIGN_OR_RETURN(Issuer issuer, OpenExisting(flags.credentials));
    ASSIGN_OR_RETURN(const int count, issuer.Revoke(flags.caller));
    RETURN_IF_ERROR(
        Print(absl::StrCat("revoked ", count, " of ", flags.caller, "'s credentials\n")));
    return ExitCode::kDone;
  });
}

void AddRenew(CommandLine& line) {
  Command command = line.Add(kGroup, "renew", "Issue the server's certificate anew");
  auto& flags = AddCredentialsFlag(command);
  command
      .Value("--host", "HOST", "Another name or IP address for it; may be repeated",
             Then(ParseHost, [&](const std::string& host) { flags.hosts.push_back(host); }))
      .Repeated();
  command.Runs([&]() -> absl::StatusOr<ExitCode> {
    ASSIGN_OR_RETURN(Issuer issuer, OpenExisting(flags.credentials));
    ASSIGN_OR_RETURN(const CertificateFacts facts, issuer.Renew(flags.hosts));
    RETURN_IF_ERROR(Print(
        absl::StrCat("renewed for ", absl::StrJoin(facts.hosts, ", "), " until ",
                     google::protobuf::util::TimeUtil::ToString(ToProto(facts.expiry)), "\n")));
    return ExitCode::kDone;
  });
}

void AddRotateKey(CommandLine& line) {
  struct Flags {
    Locations locations;
    bool prepare = false;
  };
  Command command =
      line.Add(kGroup, "rotate-key", "Sign receipts with a new key from now on, and print its id");
  auto& flags = command.Keep<Flags>();
  flags.locations.AddStateDirFlag(command);
  command.Flag("--prepare", "Only make the next key, so that clients can pin it first",
               [&] { flags.prepare = true; });
  command.Runs([&]() -> absl::StatusOr<ExitCode> {
    ASSIGN_OR_RETURN(const std::filesystem::path state_dir, flags.locations.StateDir());
    ASSIGN_OR_RETURN(const VerifyingKey key,
                     flags.prepare ? PrepareNextKey(state_dir) : RotateSigningKey(state_dir));
    RETURN_IF_ERROR(Print(key.id() + "\n"));
    return ExitCode::kDone;
  });
}

std::string QuoteAll(const std::vector<std::string>& words) {
  constexpr size_t kLongestWord = 4096;
  return absl::StrJoin(words, " ", [](std::string* out, const std::string& word) {
    *out += Quote(word, kLongestWord);
  });
}

// `as_mcp` is the same caller's rights when it is remote or `backseat mcp`.
std::string Describe(const std::string& caller, const Rights& rights, const Rights& as_mcp) {
  std::string text = absl::StrCat(caller, "\n  scopes:");
  for (const Scope scope : rights.scopes) absl::StrAppend(&text, " ", NameOf(scope));
  absl::StrAppend(&text,
                  "\n  apps: ", rights.apps.allow.empty() ? "none" : QuoteAll(rights.apps.allow),
                  rights.apps.deny.empty() ? "" : " but not ", QuoteAll(rights.apps.deny), "\n");
  const auto list = [&](const char* what, const std::vector<std::string>& patterns) {
    if (!patterns.empty()) absl::StrAppend(&text, "  ", what, ": ", QuoteAll(patterns), "\n");
  };
  list("also the executables", rights.apps.allow_executables);
  list("not the executables", rights.apps.deny_executables);
  const auto rule = [&](bool always, bool by_default, const char* what) {
    if (by_default) absl::StrAppend(&text, "  ", always ? "" : "if remote or MCP: ", what, "\n");
  };
  rule(rights.apps.deny_secret_keepers, as_mcp.apps.deny_secret_keepers,
       "no password manager or prompt that is not named");
  rule(!rights.force_quits_any, !as_mcp.force_quits_any, "force-quits only what it launched");
  rule(true, !rights.works_while_locked, "nothing behind a lock screen");
  for (const Launchable& app : rights.launchable) {
    absl::StrAppend(&text, "  launch ", Quote(app.name), ": ", QuoteAll(app.argv),
                    app.allow_arguments ? " ...\n" : "\n");
  }
  const auto limit = [&](uint32_t value, const char* unit) {
    if (value != 0) absl::StrAppend(&text, "  at most ", value, " ", unit, "\n");
  };
  limit(rights.limits.calls_per_minute, "calls a minute");
  limit(rights.limits.actions_per_minute, "actions a minute");
  limit(rights.limits.concurrent_calls, "calls at once");
  limit(rights.limits.request_bytes, "bytes in a request");
  limit(rights.limits.reply_bytes, "bytes in an observation or a frame");
  limit(rights.limits.file_bytes, "bytes in a file");
  return text;
}

std::string Describe(const ApprovalRule& rule) {
  std::string text = absl::StrCat(
      "needs a yes within ", std::chrono::duration_cast<std::chrono::seconds>(rule.timeout).count(),
      " s: ", Quote(rule.name), "\n");
  for (const auto& [what, list] : {std::pair{"callers", &rule.callers},
                                   {"apps", &rule.apps},
                                   {"actions", &rule.actions},
                                   {"elements", &rule.elements}}) {
    absl::StrAppend(&text, "  ", what, ": ", list->empty() ? "all" : QuoteAll(*list), "\n");
  }
  return text;
}

void AddCheckPolicy(CommandLine& line) {
  Command command = line.Add(kGroup, "check-policy", "Read a policy, and say what it allows");
  auto& file = command.Keep<std::string>();
  command.Value("file", "FILE", "The policy; - is standard input", Into(ParsePath, &file))
      .Required();
  command.Runs([&]() -> absl::StatusOr<ExitCode> {
    ASSIGN_OR_RETURN(const std::string text, ReadInput(file));
    ASSIGN_OR_RETURN(const Policy policy, Policy::Parse(text, file));
    std::string report;
    const auto describe = [&](const std::string& heading, const std::string& name) {
      return Describe(heading, *policy.ForLocal(name), *policy.For(name, Origin::kMcp));
    };
    for (const auto& [name, rights] : policy.callers()) {
      if (name == kLocalCaller) continue;
      report += describe(Quote(name), name);
      const CallerLimits& remote = policy.For(name, Origin::kRemote)->limits;
      const auto rate = [&](uint32_t own, uint32_t by_default, const char* what) {
        if (own == by_default) return;
        absl::StrAppend(&report, "  if remote: at most ", by_default, " ", what, " a minute\n");
      };
      rate(rights->limits.calls_per_minute, remote.calls_per_minute, "calls");
      rate(rights->limits.actions_per_minute, remote.actions_per_minute, "actions");
    }
    report += describe("other local callers", kLocalCaller);
    for (const ApprovalRule& rule : policy.ForLocal(kLocalCaller)->approvals)
      report += Describe(rule);
    RETURN_IF_ERROR(Print(report));
    return ExitCode::kDone;
  });
}

}  // namespace

void AddAccessCommands(CommandLine& line) {
  AddAuthorize(line);
  AddRevoke(line);
  AddRenew(line);
  AddRotateKey(line);
  AddCheckPolicy(line);
}

}  // namespace backseat::cli

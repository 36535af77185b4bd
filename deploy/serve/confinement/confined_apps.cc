#include "deploy/serve/confinement/confined_apps.h"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <map>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "clients/cli/locations.h"
#include "common/base/status_macros.h"
#include "common/os/files.h"
#include "common/os/process.h"
#include "common/state/state_dir.h"
#include "deploy/serve/confinement/sandbox.h"
#include "deploy/serve/own_home.h"
#include "deploy/serve/server_files.h"
#include "spdlog/spdlog.h"

namespace backseat::cli {
namespace {

namespace fs = std::filesystem;

// Not in the state directory, whose path may be too long for the sockets that apps make there.
constexpr const char* kScratchPrefix = "/tmp/backseat-apps-";

fs::path RulesFile(const fs::path& state_dir) {
  return state_dir / state_layout::kRun / "app-rules.json";
}

absl::StatusOr<AppRules> ReadRules(const fs::path& state_dir) {
  ASSIGN_OR_RETURN(const std::string text, ReadFile(RulesFile(state_dir)));
  return AppRules::FromJson(text);
}

void AddNamedBy(const char* variable, Paths& paths) {
  const std::string list = EnvironmentVariable(variable);
  for (const absl::string_view entry : absl::StrSplit(list, ':')) {
    if (!entry.empty() && entry.front() == '/') paths.emplace_back(std::string(entry));
  }
}

// What the user, or the server, would later run outside the sandbox, and the ways into the user's
// own session.
void AddUserRules(AppRules& rules) {
  for (const char* variable : {"PATH", "LD_LIBRARY_PATH", "XDG_CONFIG_HOME", "XDG_DATA_HOME"}) {
    AddNamedBy(variable, rules.read_only);
  }
  rules.read_only.push_back(ProgramFolder());
  for (const char* name : kServices) rules.read_only.push_back(ServiceFile(name));
  for (const char* name : {"ffmpeg", "Xvfb"}) {
    if (const auto file = FindInstalled(name, ""); file.ok()) {
      rules.read_only.push_back(absolute(*file));
    }
  }
  for (const char* variable : {"XAUTHORITY", "XDG_RUNTIME_DIR"}) AddNamedBy(variable, rules.secret);
  if (const fs::path home = EnvironmentVariable("HOME"); home.is_absolute()) {
    rules.user_home = home;
    rules.secret.insert(rules.secret.end(), {home / ".ssh", home / ".Xauthority"});
  }
  if (const auto usual = DefaultStateDir(); usual.ok()) rules.secret.push_back(*usual);
}

void WarnOfTmp(const AppRules& rules) {
  for (const Paths& paths : {rules.secret, rules.read_only, Paths{rules.user_home}}) {
    for (const fs::path& path : paths) {
      if (!path.string().starts_with("/tmp/")) continue;
      spdlog::warn(
          "to protect {}, apps can make no files directly in /tmp; move it elsewhere if one needs "
          "to, as LibreOffice does",
          path.string());
      return;
    }
  }
}

void SetAppEnvironment(const AppRules& rules) {
  // Ours may hold a token.
  for (const std::string& entry : EnvironmentWith({})) {
    if (entry.starts_with("BACKSEAT_")) unsetenv(entry.substr(0, entry.find('=')).c_str());
  }
  ChangeEnvironment(HomeEnvironment(rules.home));
  ChangeEnvironment({{"TMPDIR", rules.scratch}, {"XDG_RUNTIME_DIR", rules.scratch}});
}

}  // namespace

Paths ServerPaths::AllSecret() const {
  Paths paths = secret;
  paths.push_back(state_dir);
  for (const char* name :
       {state_layout::kKeys, state_layout::kSigningKey, "keys/secret", state_layout::kJournal,
        state_layout::kContent, state_layout::kRecordings}) {
    // Each may be a link to another disk.
    paths.push_back(state_dir / name);
  }
  return paths;
}

absl::Status SetUpConfinement(const ServerPaths& server) {
  AppRules rules;
  rules.secret = server.AllSecret();
  rules.read_only = server.read_only;
  AddUserRules(rules);
  AddSystemRules(rules);
  // An app can change a folder's mode, and so hide a link from a later look.
  rules.secret = WithLinks(rules.secret);
  rules.read_only = WithLinks(rules.read_only);
  WarnOfTmp(rules);

  rules.cookie = AuthorityFile(server.state_dir);
  RETURN_IF_ERROR(MakePrivateDirectory(server.state_dir / state_layout::kHome));
  rules.home = fs::canonical(server.state_dir / state_layout::kHome);
  std::string scratch = absl::StrCat(kScratchPrefix, "XXXXXX");
  if (mkdtemp(scratch.data()) == nullptr) {
    return absl::ErrnoToStatus(errno, "cannot make a folder for the apps in /tmp");
  }
  rules.scratch = scratch;
  spdlog::info("apps are kept from the server's files; their home folder is {}",
               rules.home.string());
  return ReplaceFile(RulesFile(server.state_dir), rules.ToJson(), Survives::kProcessCrash);
}

void EndConfinement(const fs::path& state_dir) {
  std::error_code ignored;
  if (const auto rules = ReadRules(state_dir);
      rules.ok() && rules->scratch.string().starts_with(kScratchPrefix)) {
    fs::remove_all(rules->scratch, ignored);
  }
  fs::remove(RulesFile(state_dir), ignored);
}

bool ConfinesApps(const fs::path& state_dir) {
  return !absl::IsNotFound(ReadFile(RulesFile(state_dir)).status());
}

absl::Status EnterConfinement(const fs::path& state_dir) {
  ASSIGN_OR_RETURN(const AppRules rules, ReadRules(state_dir));
  RETURN_IF_ERROR(EnterSandbox(AllowancesFor(rules)));
  SetAppEnvironment(rules);
  return absl::OkStatus();
}

absl::Status BecomeConfinedApp(const fs::path& state_dir, char** command) {
  RETURN_IF_ERROR(EnterConfinement(state_dir));
  if (const std::string home = EnvironmentVariable("HOME"); chdir(home.c_str()) == 0) {
    setenv("PWD", home.c_str(), /*replace=*/1);
  }
  execvp(command[0], command);
  const int error = errno;
  return absl::ErrnoToStatus(error, absl::StrCat("cannot run ", command[0]));
}

}  // namespace backseat::cli

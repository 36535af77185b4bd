#include "common/model/app_filter.h"

#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "backseat/ipc/v1/capture.pb.h"
#include "common/base/utf8.h"
#include "common/model/windows.h"

namespace backseat {
namespace {

// Each comes in many forms, such as pinentry-qt, org.keepassxc.KeePassXC, SshAskpass and
// polkit-kde-authentication-agent-1.
constexpr auto kParts = std::to_array<absl::string_view>(
    {"1password", "askpass", "bitwarden", "keepass", "kwallet", "pinentry", "policykit", "polkit"});

// docs/reference/policy.md lists both.
constexpr auto kWholeNames = std::to_array<absl::string_view>(
    {"dashlane", "enpass", "gcr-prompter", "lastpass", "nordpass", "org.gnome.seahorse.application",
     "org.gnome.world.secrets", "proton pass", "pwsafe", "qtpass", "seahorse", "secrets",
     // macOS translates its apps' names, but not their executables'.
     "coreautha", "keychain access", "passwords", "securityagent"});

// An app may keep an icon in a tray or a menu bar all day. It has no room for a secret.
constexpr double kLargestIcon = 48;

bool Matches(absl::string_view pattern, absl::string_view name) {
  if (pattern == "*") return true;
  const std::string glob = absl::StrReplaceAll(FoldCase(pattern), {{"[", "[[]"}, {"?", "[?]"}});
  return fnmatch(glob.c_str(), FoldCase(name).c_str(), FNM_NOESCAPE) == 0;
}

bool ShowsConsole(const v1::Window* window) {
  return absl::StrContains(window->title(), kConsoleMark);
}

// An app that is "Mousepad" on X11 is "org.xfce.mousepad" on Wayland.
bool DeniesName(const AppFilter& filter, absl::string_view name) {
  return MatchesAny(filter.deny, name) ||
         (std::ranges::count(name, '.') >= 2 &&
          MatchesAny(filter.deny, name.substr(name.rfind('.') + 1)));
}

absl::string_view FileName(absl::string_view path) { return path.substr(path.rfind('/') + 1); }

bool MatchesExecutable(absl::string_view pattern, absl::string_view executable) {
  return !executable.empty() &&
         Matches(pattern, absl::StrContains(pattern, '/') ? executable : FileName(executable));
}

bool AllowsExecutable(const AppFilter& filter, absl::string_view executable) {
  return std::ranges::any_of(filter.allow_executables, [&](const std::string& pattern) {
    return MatchesExecutable(pattern, executable);
  });
}

// Where a process hides its path, it may be in any folder.
bool DeniesExecutable(const AppFilter& filter, absl::string_view executable) {
  return std::ranges::any_of(filter.deny_executables, [&](absl::string_view pattern) {
    return MatchesExecutable(absl::StrContains(executable, '/') ? pattern : FileName(pattern),
                             executable);
  });
}

// "pinentry*" names what it matches. "*", "k*" and "/usr/bin/*" only happen to match.
bool SpellsSecretKeeper(absl::string_view pattern) {
  return IsSecretKeeper(absl::StrReplaceAll(FileName(pattern), {{"*", ""}}));
}

bool IsUnnamedSecretKeeper(const AppFilter& filter, const AppIdentity& process) {
  if (std::ranges::none_of(process.names, IsSecretKeeper) &&
      !IsSecretKeeper(FileName(process.executable))) {
    return false;
  }
  const auto names_app = [&](const std::string& pattern) {
    return (!absl::StrContains(pattern, '*') || SpellsSecretKeeper(pattern)) &&
           std::ranges::any_of(process.names, [&](auto& name) { return Matches(pattern, name); });
  };
  const auto names_executable = [&](const std::string& pattern) {
    return SpellsSecretKeeper(pattern) && MatchesExecutable(pattern, process.executable);
  };
  return std::ranges::none_of(filter.allow, names_app) &&
         std::ranges::none_of(filter.allow_executables, names_executable);
}

// Windows from other machines all have the pid 0.
bool SharesProcess(const v1::Window& a, const v1::Window& b) {
  return &a == &b || (a.pid() != 0 && a.pid() == b.pid());
}

// The window, then its owners.
std::vector<const v1::Window*> LineOf(const v1::Window& window,
                                      const ipc::v1::DesktopFacts& desktop) {
  std::vector<const v1::Window*> line = {&window};
  // Bounded, because apps can make owners go round in a circle.
  while (line.back()->owner_id() != 0 && std::ssize(line) <= desktop.windows_size()) {
    const auto owner = std::ranges::find(desktop.windows(), line.back()->owner_id(),
                                         [](const auto& facts) { return facts.window().id(); });
    if (owner == desktop.windows().end()) break;
    line.push_back(&owner->window());
  }
  return line;
}

}  // namespace

bool IsSecretKeeper(absl::string_view name) {
  const std::string lower = absl::AsciiStrToLower(name);
  const auto is_part = [&](absl::string_view part) { return absl::StrContains(lower, part); };
  return std::ranges::any_of(kParts, is_part) ||
         std::ranges::count(kWholeNames, absl::string_view(lower)) > 0;
}

AppIdentity IdentityOf(const v1::Window& window) {
  AppIdentity process{{window.app()}, window.executable()};
  for (const std::string& name : {window.bundle_id(), window.bundle_name()}) {
    if (!name.empty() && name != window.app()) process.names.push_back(name);
  }
  return process;
}

AppIdentity ProcessOf(const v1::Window& window, const ipc::v1::DesktopFacts& desktop) {
  AppIdentity process = IdentityOf(window);
  for (const ipc::v1::WindowFacts& other : desktop.windows()) {
    const std::string& name = other.window().app();
    if (SharesProcess(window, other.window()) && std::ranges::count(process.names, name) == 0) {
      process.names.push_back(name);
    }
  }
  return process;
}

bool MatchesAny(const std::vector<std::string>& patterns, absl::string_view name) {
  return std::ranges::any_of(patterns, [&](const auto& pattern) { return Matches(pattern, name); });
}

bool IsAppAmong(const std::vector<std::string>& patterns, const v1::Window& window) {
  return AppFilter{.deny = patterns, .deny_executables = patterns}.Denies(IdentityOf(window));
}

AppFilter AppFilter::From(const ipc::v1::AppFilter& filter) {
  return {{filter.allow().begin(), filter.allow().end()},
          {filter.deny().begin(), filter.deny().end()},
          {filter.allow_executables().begin(), filter.allow_executables().end()},
          {filter.deny_executables().begin(), filter.deny_executables().end()},
          filter.deny_secret_keepers()};
}

ipc::v1::AppFilter AppFilter::ToProto() const {
  ipc::v1::AppFilter filter;
  filter.mutable_allow()->Add(allow.begin(), allow.end());
  filter.mutable_deny()->Add(deny.begin(), deny.end());
  filter.mutable_allow_executables()->Add(allow_executables.begin(), allow_executables.end());
  filter.mutable_deny_executables()->Add(deny_executables.begin(), deny_executables.end());
  filter.set_deny_secret_keepers(deny_secret_keepers);
  return filter;
}

bool AppFilter::HasLists() const {
  return !deny.empty() || !deny_executables.empty() || std::ranges::count(allow, "*") == 0;
}

bool AppFilter::Denies(absl::string_view app) const {
  return Denies(AppIdentity{{std::string(app)}, ""});
}

bool AppFilter::Denies(const AppIdentity& process) const {
  return std::ranges::any_of(process.names, [&](auto& name) { return DeniesName(*this, name); }) ||
         DeniesExecutable(*this, process.executable) ||
         (deny_secret_keepers && IsUnnamedSecretKeeper(*this, process));
}

bool AppFilter::Allows(absl::string_view app) const {
  return Allows(AppIdentity{{std::string(app)}, ""});
}

bool AppFilter::Allows(const AppIdentity& process) const {
  const auto allowed = [&](const std::string& name) { return MatchesAny(allow, name); };
  return (allowed("") || std::ranges::any_of(process.names, allowed) ||
          AllowsExecutable(*this, process.executable)) &&
         !Denies(process);
}

bool AppFilter::Allows(const ipc::v1::WindowFacts& facts,
                       const ipc::v1::DesktopFacts& desktop) const {
  const v1::Window& window = facts.window();
  const std::vector<const v1::Window*> line = LineOf(window, desktop);
  if (std::ranges::any_of(line, ShowsConsole)) return false;
  if (AllowsAll()) return true;
  // The mirror, too, may name any app.
  const bool tells_of_others = facts.ours() || (!IsOrdinary(facts) && window.owner_id() == 0);
  if (tells_of_others && !AllowsWholeScreen(desktop)) return false;
  if (std::ranges::any_of(line, [&](auto* one) { return Denies(ProcessOf(*one, desktop)); })) {
    return false;
  }
  if (window.app().empty() && line.size() == 1) return Allows(ProcessOf(window, desktop));
  // Another process's dialog, such as a password prompt, does not inherit an allowance.
  return AllowsExecutable(*this, window.executable()) ||
         std::ranges::any_of(line, [&](const v1::Window* one) {
           return SharesProcess(window, *one) &&
                  std::ranges::any_of(IdentityOf(*one).names, std::bind_front(MatchesAny, allow));
         });
}

bool AppFilter::AllowsWholeScreen(const ipc::v1::DesktopFacts& desktop) const {
  return !HasLists() && std::ranges::none_of(desktop.windows(), [&](const auto& facts) {
    const v1::Rect& bounds = facts.window().bounds();
    return facts.on_screen() && std::max(bounds.width(), bounds.height()) > kLargestIcon &&
           (ShowsConsole(&facts.window()) || Denies(ProcessOf(facts.window(), desktop)));
  });
}

}  // namespace backseat

#include "common/model/secret_keepers.h"

#include <algorithm>
#include <array>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"

namespace backseat {
namespace {

// Each comes in many forms, such as pinentry-qt, org.keepassxc.KeePassXC, SshAskpass and
// polkit-kde-authentication-agent-1.
constexpr auto kParts = std::to_array<absl::string_view>(
    {"1password", "askpass", "bitwarden", "keepass", "kwallet", "pinentry", "policykit", "polkit"});

// docs/policy.md lists both.
constexpr auto kWholeNames = std::to_array<absl::string_view>(
    {"dashlane", "enpass", "gcr-prompter", "lastpass", "nordpass", "org.gnome.seahorse.application",
     "org.gnome.world.secrets", "proton pass", "pwsafe", "qtpass", "seahorse", "secrets",
     // macOS translates its apps' names, but not their executables'.
     "coreautha", "keychain access", "passwords", "securityagent"});

}  // namespace

bool IsSecretKeeper(absl::string_view name) {
  const std::string lower = absl::AsciiStrToLower(name);
  const auto is_part = [&](absl::string_view part) { return absl::StrContains(lower, part); };
  return std::ranges::any_of(kParts, is_part) ||
         std::ranges::count(kWholeNames, absl::string_view(lower)) > 0;
}

}  // namespace backseat

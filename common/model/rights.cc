#include "common/model/rights.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "common/base/utf8.h"

namespace backseat {
namespace {

constexpr auto kScopeNames =
    std::to_array<absl::string_view>({"observe", "act", "foreground", "clipboard", "launch",
                                      "admin", "approve", "take_over", "files", "reset"});
// What X.509 allows a common name.
constexpr size_t kRemoteNameBytes = 64;

// What docs/reference/policy.md states for a remote caller.
constexpr uint32_t kCallsPerMinute = 12'000;
constexpr uint32_t kActionsPerMinute = 3'000;
// Each refusal is stored. This has room for the largest batch, so that it is told what it lacks.
constexpr uint32_t kActionsPerMinuteWithoutAct = 300;
constexpr uint32_t kConcurrentCalls = 64;

}  // namespace

std::string NameOf(Scope scope) { return std::string(kScopeNames.at(static_cast<size_t>(scope))); }

absl::StatusOr<Scope> ParseScope(absl::string_view word) {
  const auto* const found = std::ranges::find(kScopeNames, word);
  if (found != kScopeNames.end()) return static_cast<Scope>(found - kScopeNames.begin());
  return absl::InvalidArgumentError(
      absl::StrCat(Quote(word), " is no scope; choose among ", absl::StrJoin(kScopeNames, ", ")));
}

absl::StatusOr<Launchable> ParseLaunchable(absl::string_view word) {
  const size_t equals = word.substr(0, word.find_first_of(" /")).find('=');
  const bool is_named = equals != absl::string_view::npos;
  Launchable app;
  if (is_named) {
    app.name = std::string(word.substr(0, equals));
    app.argv = absl::StrSplit(word.substr(equals + 1), ' ', absl::SkipEmpty());
  } else {
    app.name = std::string(word.substr(word.rfind('/') + 1));
    app.argv = {std::string(word)};
  }
  if (!app.name.empty() && !app.argv.empty() && !absl::StrContains(app.name, ' ')) return app;
  return absl::InvalidArgumentError(
      "takes a program, or NAME=COMMAND such as 'calc=soffice --calc'");
}

Rights DefaultRights(Origin origin, std::set<Scope> scopes) {
  Rights rights;
  rights.scopes = std::move(scopes);
  rights.apps.deny_secret_keepers = origin != Origin::kLocal;
  rights.force_quits_any = origin == Origin::kLocal;
  if (origin == Origin::kRemote) {
    rights.limits = {.calls_per_minute = kCallsPerMinute,
                     .actions_per_minute = rights.scopes.contains(Scope::kAct)
                                               ? kActionsPerMinute
                                               : kActionsPerMinuteWithoutAct,
                     .concurrent_calls = kConcurrentCalls};
  }
  return rights;
}

Rights LocalRights(std::vector<Launchable> launchable, Origin origin) {
  Rights rights = DefaultRights(
      origin, {Scope::kObserve, Scope::kAct, Scope::kForeground, Scope::kClipboard, Scope::kAdmin});
  // `backseat mcp` has no tools for these.
  if (origin != Origin::kMcp)
    rights.scopes.insert({Scope::kTakeOver, Scope::kFiles, Scope::kReset});
  if (!launchable.empty()) rights.scopes.insert(Scope::kLaunch);
  rights.launchable = std::move(launchable);
  return rights;
}

absl::Status CheckRemoteName(absl::string_view name) {
  if (name == kLocalCaller) {
    return absl::InvalidArgumentError("\"local\" is the socket's own caller; choose another name");
  }
  const auto is_plain = [](char c) {
    return absl::ascii_isalnum(c) || absl::StrContains("._@-", c);
  };
  if (!name.empty() && name.size() <= kRemoteNameBytes && std::ranges::all_of(name, is_plain)) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(absl::StrCat(Quote(name), " is no caller's name; use up to ",
                                                 kRemoteNameBytes,
                                                 " letters, digits and the signs . _ @ -"));
}

}  // namespace backseat

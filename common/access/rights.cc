#include "common/access/rights.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/utf8.h"

namespace backseat {
namespace {

constexpr std::array<absl::string_view, 6> kScopeNames = {"observe",   "act",    "foreground",
                                                          "clipboard", "launch", "admin"};
// What X.509 allows a common name.
constexpr size_t kRemoteNameBytes = 64;

}  // namespace

std::string NameOf(Scope scope) { return std::string(kScopeNames.at(static_cast<size_t>(scope))); }

absl::StatusOr<Scope> ParseScope(absl::string_view word) {
  const auto* const found = std::ranges::find(kScopeNames, word);
  if (found != kScopeNames.end()) return static_cast<Scope>(found - kScopeNames.begin());
  return absl::InvalidArgumentError(
      absl::StrCat(Quote(word), " is no scope; choose among ", absl::StrJoin(kScopeNames, ", ")));
}

Rights LocalRights(std::vector<Launchable> launchable) {
  Rights rights;
  rights.scopes = {Scope::kObserve, Scope::kAct, Scope::kForeground, Scope::kClipboard,
                   Scope::kAdmin};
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

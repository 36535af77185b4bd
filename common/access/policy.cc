#include "common/access/policy.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "common/access/toml_table.h"
#include "common/status_macros.h"
#include "common/utf8.h"

namespace backseat {
namespace {

// Room for a receipt and a small image, and for a batch of a few actions.
constexpr uint32_t kLeastReplyBytes = 8192;
constexpr uint32_t kLeastRequestBytes = 1024;

absl::StatusOr<Launchable> ReadLaunchable(const std::string& name, const TomlTable& table) {
  RETURN_IF_ERROR(table.AllowOnly({"command", "allow_arguments"}));
  RETURN_IF_ERROR(table.Require("command"));
  Launchable app;
  app.name = name;
  ASSIGN_OR_RETURN(const auto words, table.Strings("command"));
  for (const TomlTable::Text& word : words) app.argv.push_back(word.value);
  if (app.argv.empty() || app.argv.front().empty()) {
    return TomlTable::Error(*table.node().get("command"),
                            "`command` names no program; give it, then its arguments");
  }
  ASSIGN_OR_RETURN(app.allow_arguments, table.Boolean("allow_arguments"));
  return app;
}

absl::StatusOr<std::vector<std::string>> ReadPatterns(const TomlTable& table, const char* key) {
  ASSIGN_OR_RETURN(const auto texts, table.Strings(key));
  std::vector<std::string> patterns;
  for (const TomlTable::Text& text : texts) {
    // It would match nothing, and so deny nothing.
    if (text.value.empty() || absl::StripAsciiWhitespace(text.value) != text.value) {
      return TomlTable::Error(*text.node, Quote(text.value) +
                                              " is empty or has a space at an end; write the app's "
                                              "name as `backseat windows` shows it");
    }
    patterns.push_back(text.value);
  }
  return patterns;
}

absl::StatusOr<CallerLimits> ReadLimits(const TomlTable& table) {
  RETURN_IF_ERROR(table.AllowOnly({"calls_per_minute", "actions_per_minute", "concurrent_calls",
                                   "request_bytes", "reply_bytes"}));
  CallerLimits limits;
  ASSIGN_OR_RETURN(limits.calls_per_minute, table.Count("calls_per_minute", 1));
  ASSIGN_OR_RETURN(limits.actions_per_minute, table.Count("actions_per_minute", 1));
  ASSIGN_OR_RETURN(limits.concurrent_calls, table.Count("concurrent_calls", 1));
  ASSIGN_OR_RETURN(limits.request_bytes, table.Count("request_bytes", kLeastRequestBytes));
  ASSIGN_OR_RETURN(limits.reply_bytes, table.Count("reply_bytes", kLeastReplyBytes));
  return limits;
}

absl::StatusOr<std::vector<Launchable>> ChooseLaunchable(const TomlTable& table,
                                                         const std::vector<Launchable>& all) {
  if (!table.Has("launch")) return all;
  ASSIGN_OR_RETURN(const auto names, table.Strings("launch"));
  std::vector<Launchable> chosen;
  for (const TomlTable::Text& name : names) {
    const auto app = std::ranges::find(all, name.value, &Launchable::name);
    if (app == all.end()) {
      return TomlTable::Error(*name.node,
                              Quote(name.value) + " has no [launch.NAME] table; add one");
    }
    chosen.push_back(*app);
  }
  return chosen;
}

absl::StatusOr<Rights> ReadRights(const TomlTable& table, const std::vector<Launchable>& apps) {
  RETURN_IF_ERROR(table.AllowOnly({"scopes", "allow_apps", "deny_apps", "launch", "limits"}));
  RETURN_IF_ERROR(table.Require("scopes"));
  Rights rights;
  ASSIGN_OR_RETURN(const auto scopes, table.Strings("scopes"));
  for (const TomlTable::Text& word : scopes) {
    const absl::StatusOr<Scope> scope = ParseScope(word.value);
    if (!scope.ok()) return TomlTable::Error(*word.node, scope.status().message());
    rights.scopes.insert(*scope);
  }
  if (table.Has("allow_apps")) {
    ASSIGN_OR_RETURN(rights.apps.allow, ReadPatterns(table, "allow_apps"));
  }
  ASSIGN_OR_RETURN(rights.apps.deny, ReadPatterns(table, "deny_apps"));
  ASSIGN_OR_RETURN(rights.launchable, ChooseLaunchable(table, apps));
  if (!rights.scopes.contains(Scope::kLaunch)) rights.launchable.clear();
  ASSIGN_OR_RETURN(const std::optional<TomlTable> limits, table.Table("limits"));
  if (limits) {
    ASSIGN_OR_RETURN(rights.limits, ReadLimits(*limits));
  }
  return rights;
}

}  // namespace

Policy::Policy() : local_(std::make_shared<const Rights>(LocalRights())) {}

absl::StatusOr<Policy> Policy::Parse(absl::string_view text, const std::string& file) {
  ASSIGN_OR_RETURN(const toml::table document, ParseVersionedToml(text, file));
  const TomlTable root(document);
  RETURN_IF_ERROR(root.AllowOnly({"version", "launch", "callers"}));
  std::vector<Launchable> apps;
  ASSIGN_OR_RETURN(const auto launch, root.NamedTables("launch"));
  for (const auto& [name, table] : launch) {
    ASSIGN_OR_RETURN(apps.emplace_back(), ReadLaunchable(name, table));
  }
  Policy policy;
  ASSIGN_OR_RETURN(const auto callers, root.NamedTables("callers"));
  for (const auto& [name, table] : callers) {
    ASSIGN_OR_RETURN(Rights rights, ReadRights(table, apps));
    policy.callers_[name] = std::make_shared<const Rights>(std::move(rights));
  }
  policy.local_ = policy.Named(kLocalCaller);
  if (!policy.local_) policy.local_ = std::make_shared<const Rights>(LocalRights(std::move(apps)));
  return policy;
}

std::shared_ptr<const Rights> Policy::Named(const std::string& caller) const {
  const auto found = callers_.find(caller);
  return found == callers_.end() ? nullptr : found->second;
}

std::shared_ptr<const Rights> Policy::ForLocal(const std::string& caller) const {
  std::shared_ptr<const Rights> named = Named(caller);
  return named ? named : local_;
}

}  // namespace backseat

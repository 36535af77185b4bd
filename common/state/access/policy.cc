#include "common/state/access/policy.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "backseat/v1/action.pb.h"
#include "common/base/status_macros.h"
#include "common/base/utf8.h"
#include "common/crypto/passphrase.h"
#include "common/state/access/toml_table.h"

namespace backseat {
namespace {

// Room for a receipt and a small image, and for a batch of a few actions.
constexpr uint32_t kLeastReplyBytes = 8192;
constexpr uint32_t kLeastRequestBytes = 1024;
constexpr std::array kOrigins = {Origin::kLocal, Origin::kMcp, Origin::kRemote};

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
                                              " is empty or has a space at an end; write the name "
                                              "as `backseat windows` shows it");
    }
    patterns.push_back(text.value);
  }
  return patterns;
}

// Each of these leaves what the table does not mention as it is.

absl::Status ReadSwitch(const TomlTable& table, const char* key, bool& value) {
  if (!table.Has(key)) return absl::OkStatus();
  ASSIGN_OR_RETURN(value, table.Boolean(key));
  return absl::OkStatus();
}

absl::Status ReadRate(const TomlTable& table, const char* key, uint32_t& rate) {
  if (!table.Has(key)) return absl::OkStatus();
  const absl::StatusOr<uint32_t> count =
      table.String(key).value_or("") == "unlimited" ? 0 : table.Count(key, 1);
  if (!count.ok()) {
    return absl::InvalidArgumentError(absl::StrCat(count.status().message(), ", or \"unlimited\""));
  }
  rate = *count;
  return absl::OkStatus();
}

absl::Status ReadLimits(const TomlTable& table, CallerLimits& limits) {
  RETURN_IF_ERROR(table.AllowOnly({"calls_per_minute", "actions_per_minute", "concurrent_calls",
                                   "request_bytes", "reply_bytes", "file_bytes"}));
  RETURN_IF_ERROR(ReadRate(table, "calls_per_minute", limits.calls_per_minute));
  RETURN_IF_ERROR(ReadRate(table, "actions_per_minute", limits.actions_per_minute));
  if (table.Has("concurrent_calls")) {
    ASSIGN_OR_RETURN(limits.concurrent_calls, table.Count("concurrent_calls", 1));
  }
  ASSIGN_OR_RETURN(limits.request_bytes, table.Count("request_bytes", kLeastRequestBytes));
  ASSIGN_OR_RETURN(limits.reply_bytes, table.Count("reply_bytes", kLeastReplyBytes));
  ASSIGN_OR_RETURN(limits.file_bytes, table.Count("file_bytes", 1));
  return absl::OkStatus();
}

absl::Status ReadApps(const TomlTable& table, AppFilter& apps) {
  if (table.Has("allow_apps") || table.Has("allow_executables")) {
    ASSIGN_OR_RETURN(apps.allow, ReadPatterns(table, "allow_apps"));
    ASSIGN_OR_RETURN(apps.allow_executables, ReadPatterns(table, "allow_executables"));
  }
  ASSIGN_OR_RETURN(apps.deny, ReadPatterns(table, "deny_apps"));
  ASSIGN_OR_RETURN(apps.deny_executables, ReadPatterns(table, "deny_executables"));
  bool allowed = !apps.deny_secret_keepers;
  RETURN_IF_ERROR(ReadSwitch(table, "allow_password_apps", allowed));
  apps.deny_secret_keepers = !allowed;
  return absl::OkStatus();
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

absl::StatusOr<ApprovalRule> ReadApprovalRule(const std::string& name, const TomlTable& table) {
  RETURN_IF_ERROR(table.AllowOnly({"callers", "apps", "actions", "elements", "timeout_seconds"}));
  ApprovalRule rule{name};
  for (const auto& [key, list] : {std::pair{"callers", &rule.callers},
                                  {"apps", &rule.apps},
                                  {"actions", &rule.actions},
                                  {"elements", &rule.elements}}) {
    ASSIGN_OR_RETURN(*list, ReadPatterns(table, key));
    if (list->empty() && table.Has(key)) {
      return TomlTable::Error(
          *table.node().get(key),
          absl::StrCat("`", key, "` is empty; name some, or leave it out for all"));
    }
  }
  for (const std::string& kind : rule.actions) {
    const bool is_step = v1::Action::descriptor()->FindFieldByName(kind) != nullptr;
    if (kind == kTypeSecret || (is_step && !kind.starts_with("wait"))) continue;
    return TomlTable::Error(*table.node().get("actions"),
                            Quote(kind) +
                                " is no kind of action; use the API's names, such as "
                                "click, type_text, type_secret or launch_app");
  }
  ASSIGN_OR_RETURN(const uint32_t seconds, table.Count("timeout_seconds", 1));
  if (seconds != 0) rule.timeout = std::chrono::seconds(seconds);
  if (rule.timeout <= kLongestAsk) return rule;
  return TomlTable::Error(*table.node().get("timeout_seconds"),
                          "`timeout_seconds` is 3600 at most");
}

absl::Status ReadPassphrase(const TomlTable& table, Rights& rights) {
  ASSIGN_OR_RETURN(rights.passphrase, table.String("passphrase"));
  const bool approves = rights.scopes.contains(Scope::kApprove);
  if (approves ? IsPassphraseHash(rights.passphrase) : !table.Has("passphrase"))
    return absl::OkStatus();
  return TomlTable::Error(
      table.node(),
      "the scope \"approve\" and a `passphrase` go together, and that is a hash; "
      "remove this table, and let `backseat add-approver` write it");
}

absl::StatusOr<Rights> ReadRights(const TomlTable& table, const std::vector<Launchable>& apps,
                                  Origin origin) {
  RETURN_IF_ERROR(table.AllowOnly({"scopes", "allow_apps", "deny_apps", "allow_executables",
                                   "deny_executables", "allow_password_apps", "allow_force_quit",
                                   "allow_while_locked", "launch", "limits", "passphrase"}));
  RETURN_IF_ERROR(table.Require("scopes"));
  std::set<Scope> scopes;
  ASSIGN_OR_RETURN(const auto words, table.Strings("scopes"));
  for (const TomlTable::Text& word : words) {
    const absl::StatusOr<Scope> scope = ParseScope(word.value);
    if (!scope.ok()) return TomlTable::Error(*word.node, scope.status().message());
    scopes.insert(*scope);
  }
  Rights rights = DefaultRights(origin, std::move(scopes));
  RETURN_IF_ERROR(ReadPassphrase(table, rights));
  RETURN_IF_ERROR(ReadApps(table, rights.apps));
  RETURN_IF_ERROR(ReadSwitch(table, "allow_force_quit", rights.force_quits_any));
  RETURN_IF_ERROR(ReadSwitch(table, "allow_while_locked", rights.works_while_locked));
  ASSIGN_OR_RETURN(rights.launchable, ChooseLaunchable(table, apps));
  if (!rights.scopes.contains(Scope::kLaunch)) rights.launchable.clear();
  ASSIGN_OR_RETURN(const std::optional<TomlTable> limits, table.Table("limits"));
  if (limits) RETURN_IF_ERROR(ReadLimits(*limits, rights.limits));
  return rights;
}

}  // namespace

Policy::Policy(const std::vector<Launchable>& apps, const std::vector<ApprovalRule>& approvals) {
  for (const Origin origin : kOrigins) {
    tables_[origin] = {};
    Rights rights = LocalRights(apps, origin);
    rights.approvals = approvals;
    without_table_[origin] = std::make_shared<const Rights>(std::move(rights));
  }
}

absl::StatusOr<Policy> Policy::Parse(absl::string_view text, const std::string& file) {
  ASSIGN_OR_RETURN(const toml::table document, ParseVersionedToml(text, file));
  const TomlTable root(document);
  RETURN_IF_ERROR(root.AllowOnly({"version", "launch", "callers", "approvals"}));
  std::vector<Launchable> apps;
  ASSIGN_OR_RETURN(const auto launch, root.NamedTables("launch"));
  for (const auto& [name, table] : launch) {
    ASSIGN_OR_RETURN(apps.emplace_back(), ReadLaunchable(name, table));
  }
  std::vector<ApprovalRule> approvals;
  ASSIGN_OR_RETURN(const auto rules, root.NamedTables("approvals"));
  for (const auto& [name, table] : rules) {
    ASSIGN_OR_RETURN(approvals.emplace_back(), ReadApprovalRule(name, table));
  }
  Policy policy(apps, approvals);
  ASSIGN_OR_RETURN(const auto callers, root.NamedTables("callers"));
  for (const auto& [name, table] : callers) {
    for (const Origin origin : kOrigins) {
      ASSIGN_OR_RETURN(Rights rights, ReadRights(table, apps, origin));
      rights.approvals = approvals;
      policy.tables_[origin][name] = std::make_shared<const Rights>(std::move(rights));
    }
  }
  if (rules.empty() || !policy.Approvers().empty()) return policy;
  return TomlTable::Error(
      rules.front().second.node(),
      "nobody could approve this; run `backseat add-approver NAME --policy FILE`");
}

std::map<std::string, std::string> Policy::Approvers() const {
  std::map<std::string, std::string> hashes;
  for (const auto& [name, rights] : callers()) {
    if (!rights->passphrase.empty()) hashes[name] = rights->passphrase;
  }
  return hashes;
}

std::shared_ptr<const Rights> Policy::For(const std::string& caller, Origin origin) const {
  const Callers& named = callers(origin);
  if (const auto own = named.find(caller); own != named.end()) return own->second;
  if (origin == Origin::kRemote) return nullptr;
  const auto local = named.find(kLocalCaller);
  return local != named.end() ? local->second : without_table_.at(origin);
}

}  // namespace backseat

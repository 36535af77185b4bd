#include "coordinator/access/permissions.h"

#include <map>

#include "absl/strings/str_cat.h"
#include "common/action_traits.h"
#include "common/status_macros.h"
#include "common/utf8.h"

namespace backseat {
namespace {

std::vector<Scope> ScopesFor(const v1::Action& action) {
  switch (action.kind_case()) {
    case v1::Action::kPaste:
      return {Scope::kAct, Scope::kClipboard};
    case v1::Action::kFocusWindow:
      return {Scope::kAct, Scope::kForeground};
    case v1::Action::kWriteClipboard:
      return {Scope::kClipboard};
    case v1::Action::kLaunchApp:
      return {Scope::kLaunch};
    default:
      return {Scope::kAct};
  }
}

absl::Status CheckLaunch(const Caller& caller, const v1::LaunchApp& launch) {
  const Launchable* app = caller.FindLaunchable(launch.name());
  if (app == nullptr) {
    std::string names;
    for (const Launchable& one : caller.launchable()) {
      absl::StrAppend(&names, names.empty() ? "; choose among " : ", ", Quote(one.name));
    }
    return Denied(absl::StrCat("the policy lists no app ", Quote(launch.name()), " for this caller",
                               names.empty() ? "; add a [launch.NAME] table to it" : names));
  }
  if (launch.arguments().empty() || app->allow_arguments) return absl::OkStatus();
  return Denied(absl::StrCat("the policy allows no arguments for ", Quote(app->name),
                             "; leave them out, or set allow_arguments there"));
}

absl::Status CheckBatch(const Caller& caller, const v1::ActRequest& request) {
  for (const v1::Action& action : request.actions()) {
    for (const Scope scope : ScopesFor(action)) {
      RETURN_IF_ERROR(CheckScope(caller, scope, KindName(action)));
    }
    if (action.has_launch_app()) RETURN_IF_ERROR(CheckLaunch(caller, action.launch_app()));
  }
  if (request.delivery() == v1::DELIVERY_AUTO) {
    return CheckScope(caller, Scope::kForeground, "auto delivery");
  }
  if (request.delivery() != v1::DELIVERY_FOREGROUND) return absl::OkStatus();
  return CheckScope(caller, Scope::kForeground, "foreground delivery");
}

Refusal AsRefusal(const absl::Status& status) {
  if (status.ok()) return std::nullopt;
  return Refuse(v1::REASON_POLICY_DENIED, std::string(status.message()));
}

}  // namespace

std::optional<RpcRule> RuleFor(absl::string_view rpc) {
  constexpr RpcRule kAnyone{std::nullopt};
  constexpr RpcRule kEnding{std::nullopt, false};
  static const auto* const kRules = new std::map<absl::string_view, RpcRule>{
      {"GetDesktop", kAnyone},
      {"ListDesktops", kAnyone},
      {"ListWindows", {Scope::kObserve}},
      {"Observe", {Scope::kObserve}},
      // Each action has its own scopes, and gets a signed refusal.
      {"Act", kAnyone},
      {"GetAction", kAnyone},
      {"CancelAction", kEnding},
      {"Release", kEnding},
      {"WaitFor", {Scope::kObserve}},
      {"StreamFrames", {Scope::kObserve}},
      {"WatchEvents", {Scope::kObserve}},
      {"ReadJournal", {Scope::kObserve}},
      {"Stop", kEnding},
      {"Resume", {Scope::kAdmin}},
      {"StartRecording", {Scope::kObserve}},
      {"StopRecording", {Scope::kObserve, false}},
      {"ListRecordings", {Scope::kObserve}},
      {"FetchRecording", {Scope::kObserve}},
      {"DeleteRecording", {Scope::kObserve}},
      {"OpenSession", {Scope::kObserve}},
      {"CloseSession", kEnding},
      {"ListApps", {Scope::kObserve}},
      {"ReadClipboard", {Scope::kClipboard}},
  };
  const auto found = kRules->find(rpc);
  return found == kRules->end() ? std::nullopt : std::optional(found->second);
}

absl::Status CheckScope(const Caller& caller, Scope scope, absl::string_view what) {
  if (caller.Has(scope)) return absl::OkStatus();
  return Denied(absl::StrCat(what, " needs the scope \"", NameOf(scope), "\", which the caller ",
                             Quote(caller.name()),
                             " lacks; the desktop's owner can grant it in the file of `backseat "
                             "serve --policy`"));
}

Refusal WhyDenied(const Caller& caller, const v1::ActRequest& request) {
  return AsRefusal(CheckBatch(caller, request));
}

Refusal WhyDenied(const Caller& caller, const ipc::v1::Target& target) {
  if (!target.has_display()) return std::nullopt;
  if (!caller.SeesEveryApp() || target.has_apps()) {
    return AsRefusal(Denied(
        "input to a display could reach an app that the policy denies; observe a window, and act "
        "on that"));
  }
  return AsRefusal(CheckScope(caller, Scope::kForeground, "input to a display"));
}

}  // namespace backseat

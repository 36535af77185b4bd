#include "coordinator/access/permissions.h"

#include <map>

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/base/utf8.h"
#include "common/model/action_traits.h"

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
  if (!caller.Has(Scope::kLaunch)) {
    return Denied(
        "this caller may launch no app. The desktop's owner can start the server with `backseat "
        "serve --allow-launch APP`, or grant the scope \"launch\" in the file of --policy");
  }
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

absl::Status CheckQuit(const Caller& caller, const v1::QuitApp& quit) {
  if (!quit.force() || caller.MayForceQuit({quit.pid(), quit.process_generation()})) {
    return absl::OkStatus();
  }
  return Denied(
      "this caller may force-quit only an app that it launched; ask the app to quit, without "
      "force, "
      "or have the desktop's owner set allow_force_quit in the file of `backseat serve --policy`");
}

absl::Status CheckBatch(const Caller& caller, const v1::ActRequest& request) {
  RETURN_IF_ERROR(caller.StillValid());
  if (request.has_window()) RETURN_IF_ERROR(CheckScope(caller, Scope::kObserve, "naming a window"));
  for (const v1::Action& action : request.actions()) {
    if (action.has_launch_app()) RETURN_IF_ERROR(CheckLaunch(caller, action.launch_app()));
    for (const Scope scope : ScopesFor(action)) {
      RETURN_IF_ERROR(CheckScope(caller, scope, KindName(action)));
    }
    if (LooksFirst(action))
      RETURN_IF_ERROR(CheckScope(caller, Scope::kObserve, "a step that looks"));
    if (action.has_quit_app()) RETURN_IF_ERROR(CheckQuit(caller, action.quit_app()));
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
  constexpr RpcRule kLooking{.scope = Scope::kObserve, .live = true};
  static const auto* const kRules = new std::map<absl::string_view, RpcRule>{
      {"GetDesktop", kAnyone},
      {"ListDesktops", kAnyone},
      {"ListWindows", kLooking},
      {"Observe", kLooking},
      // Each action has its own scopes, and gets a signed refusal.
      {"Act", {.scope = std::nullopt, .live = true}},
      {"GetAction", kAnyone},
      {"CancelAction", kEnding},
      {"Release", kEnding},
      {"WaitFor", kLooking},
      {"StreamFrames", kLooking},
      {"WatchEvents", kLooking},
      {"ReadJournal", {Scope::kObserve}},
      {"Stop", kEnding},
      {"Resume", {Scope::kAdmin}},
      {"AskForHelp", {Scope::kAct}},
      {"ListAsks", kAnyone},
      // The scope goes by what is asked.
      {"Answer", kAnyone},
      {"TakeOver", {.scope = Scope::kTakeOver, .live = true}},
      {"SendInput", {.scope = Scope::kTakeOver, .live = true}},
      {"HandBack", {Scope::kTakeOver, false}},
      {"StoreSecret", {Scope::kAdmin}},
      {"ListSecrets", kAnyone},
      {"DeleteSecret", {Scope::kAdmin}},
      {"PutFile", {Scope::kFiles}},
      {"FetchFile", {Scope::kFiles}},
      {"ListFiles", {Scope::kFiles}},
      {"DeleteFile", {Scope::kFiles}},
      {"ResetDesktop", {Scope::kReset}},
      {"ExportRun", {Scope::kObserve}},
      {"StartRecording", kLooking},
      {"StopRecording", {Scope::kObserve, false}},
      {"ListRecordings", {Scope::kObserve}},
      {"FetchRecording", {Scope::kObserve}},
      {"DeleteRecording", {Scope::kObserve}},
      {"OpenSession", kLooking},
      {"CloseSession", kEnding},
      {"ListApps", kLooking},
      {"ReadClipboard", {.scope = Scope::kClipboard, .live = true}},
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
  const AppFilter seen_with = target.has_apps() ? AppFilter::From(target.apps()) : AppFilter();
  if (seen_with.HasLists() || (seen_with != caller.apps() && !caller.SeesEveryApp())) {
    return AsRefusal(Denied(
        "input to a display could reach an app that the policy denies; observe a window, and act "
        "on that"));
  }
  return AsRefusal(CheckScope(caller, Scope::kForeground, "input to a display"));
}

}  // namespace backseat

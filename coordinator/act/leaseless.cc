#include "coordinator/act/leaseless.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "common/crypto/digest.h"
#include "coordinator/windows/app_list.h"

namespace backseat {
namespace {

constexpr Duration kDefaultLaunchWait = std::chrono::seconds(20);
constexpr Duration kDefaultQuitWait = std::chrono::seconds(5);

// Of a quit, the window has no id.
std::optional<v1::Window> SubjectOf(const v1::Action& action) {
  if (action.has_restore_window()) return action.restore_window().window();
  if (!action.has_quit_app()) return std::nullopt;
  v1::Window process;
  process.set_pid(action.quit_app().pid());
  process.set_process_generation(action.quit_app().process_generation());
  return process;
}

Duration AppWaitOf(const v1::ActRequest& request) {
  if (request.refresh().skip()) return Duration::zero();
  if (request.refresh().has_max_wait()) return FromProto(request.refresh().max_wait());
  const bool launches = std::ranges::any_of(request.actions(), &v1::Action::has_launch_app);
  return launches ? kDefaultLaunchWait : kDefaultQuitWait;
}

}  // namespace

std::set<int32_t> ProcessesOf(const v1::ActRequest& request) {
  std::set<int32_t> pids;
  for (const v1::Action& action : request.actions()) {
    if (const std::optional<v1::Window> subject = SubjectOf(action)) pids.insert(subject->pid());
  }
  return pids;
}

ProcessQueue::Scope LeaselessScope(const v1::ActRequest& request) {
  const std::set<int32_t> pids = ProcessesOf(request);
  if (pids.size() > 1) return std::nullopt;
  return pids.empty() ? ProcessQueue::kNoProcess : *pids.begin();
}

Refusal WhyNotRunning(const v1::ActRequest& request, const WindowList& list,
                      const std::vector<v1::App>& apps) {
  Refusal refusal;
  for (const v1::Action& action : request.actions()) {
    const std::optional<v1::Window> subject = SubjectOf(action);
    if (!subject) continue;
    // A quit reaches every window of the process.
    const auto is_reached = [&](const v1::Window& window) {
      return action.has_quit_app() ? SameProcess(window, *subject) : SameIdentity(window, *subject);
    };
    const v1::App* app = FindApp(apps, subject->pid(), subject->process_generation());
    if (std::ranges::any_of(list.denied, is_reached)) return RefuseForError(AppDenied());
    if (app != nullptr && std::ranges::any_of(app->windows(), is_reached)) continue;
    const std::string what = action.has_quit_app()
                                 ? absl::StrCat("no app with windows has the pid ", subject->pid())
                                 : absl::StrCat("no open window has the id ", subject->id(),
                                                ", the pid ", subject->pid());
    refusal = First(
        std::move(refusal),
        Refuse(v1::REASON_WINDOW_GONE, what + " and that process_generation; list the apps again"));
  }
  return refusal;
}

ipc::v1::Batch DispatchFor(const Caller& caller, const v1::ActRequest& request) {
  ipc::v1::Batch batch;
  batch.set_dispatch_id(RandomHex(16));
  *batch.mutable_actions() = request.actions();
  batch.set_delivery(request.delivery() == v1::DELIVERY_FOREGROUND ? v1::DELIVERY_FOREGROUND
                                                                   : v1::DELIVERY_BACKGROUND);
  *batch.mutable_app_wait() = ToProto(AppWaitOf(request));
  for (const v1::Action& action : request.actions()) {
    ipc::v1::LaunchCommand& command = *batch.add_commands();
    if (!action.has_launch_app()) continue;
    const std::vector<std::string>& words = caller.FindLaunchable(action.launch_app().name())->argv;
    command.mutable_words()->Add(words.begin(), words.end());
  }
  return batch;
}

void CompleteApps(const std::vector<v1::App>& apps, v1::ActionResult& result) {
  for (v1::StepResult& step : *result.mutable_steps()) {
    if (!step.has_app()) continue;
    const v1::App* listed = FindApp(apps, step.app().pid(), step.app().process_generation());
    step.mutable_app()->clear_windows();
    if (listed != nullptr) *step.mutable_app() = *listed;
  }
}

std::optional<v1::Window> WindowShownBy(const v1::ActionResult& result) {
  std::optional<v1::Window> shown;
  for (const v1::StepResult& step : result.steps()) {
    if (step.has_window()) shown = step.window();
    const auto& windows = step.app().windows();
    // The frontmost, but a new one first: the app may have been running already.
    const auto opened = std::ranges::find_first_of(windows, result.opened_windows(), SameIdentity);
    if (opened != windows.end()) shown = *opened;
  }
  return shown;
}

}  // namespace backseat

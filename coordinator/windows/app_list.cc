#include "coordinator/windows/app_list.h"

#include <algorithm>
#include <set>

#include "backseat/ipc/v1/input.pb.h"
#include "coordinator/ops/limits.h"

namespace backseat {
namespace {

std::vector<v1::App> AppsIn(const WindowList& list, const std::set<uint64_t>& open) {
  std::set<int32_t> not_apps{0};
  for (const WindowFacts& facts : list.windows) {
    if (WhyBarred(facts) == v1::HIDDEN_REASON_OWN_WINDOW) not_apps.insert(facts.window().pid());
  }
  std::vector<v1::App> apps;
  for (const WindowFacts& facts : list.windows) {
    const v1::Window& window = facts.window();
    if (!open.contains(window.id()) || not_apps.contains(window.pid())) continue;
    auto app = std::ranges::find(apps, window.pid(), &v1::App::pid);
    if (app == apps.end()) {
      app = apps.emplace(apps.end());
      app->set_pid(window.pid());
      app->set_process_generation(window.process_generation());
    }
    if (app->name().empty()) app->set_name(window.app());
    *app->add_windows() = window;
  }
  return apps;
}

}  // namespace

absl::StatusOr<std::vector<v1::App>> RunningApps(ServiceLink& input, const WindowList& list) {
  ASSIGN_OR_RETURN(const auto open, input.Call(ipc::v1::ListOpenWindowsRequest()));
  return AppsIn(list, {open.ids().begin(), open.ids().end()});
}

const v1::App* FindApp(const std::vector<v1::App>& apps, int32_t pid, uint64_t generation) {
  const auto found = std::ranges::find_if(apps, [&](const v1::App& app) {
    return app.pid() == pid && app.process_generation() == generation;
  });
  return found == apps.end() ? nullptr : &*found;
}

void LaunchedApps::Note(const std::string& caller, const WindowList& before,
                        const v1::ActionResult& result) {
  const std::scoped_lock lock(mutex_);
  for (const v1::StepResult& step : result.steps()) {
    const ProcessIdentity process{step.app().pid(), step.app().process_generation()};
    const auto is_its = [&](const v1::Window& window) {
      return process == ProcessIdentity{window.pid(), window.process_generation()};
    };
    if (process.generation == 0 || std::ranges::any_of(before.denied, is_its) ||
        std::ranges::any_of(before.windows, is_its, &WindowFacts::window)) {
      continue;
    }
    std::vector<ProcessIdentity>& own = launched_[caller];
    if (own.size() == limits::kLaunchesKeptPerCaller) own.erase(own.begin());
    own.push_back(process);
  }
}

std::vector<ProcessIdentity> LaunchedApps::Of(const std::string& caller) const {
  const std::scoped_lock lock(mutex_);
  const auto own = launched_.find(caller);
  return own == launched_.end() ? std::vector<ProcessIdentity>() : own->second;
}

}  // namespace backseat

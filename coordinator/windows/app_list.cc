#include "coordinator/windows/app_list.h"

#include <algorithm>
#include <set>

#include "backseat/ipc/v1/input.pb.h"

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

}  // namespace backseat

#include "coordinator/windows/launched_apps.h"

#include <algorithm>

#include "coordinator/ops/limits.h"

namespace backseat {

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

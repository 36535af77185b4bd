#pragma once

#include "backseat/ipc/v1/capture.pb.h"
#include "common/model/app_filter.h"

namespace backseat {

// TargetState::shows_denied, from a platform's windows, shown or not. `pid_of` gives one's process.
template <typename Windows, typename PidOf>
bool ShowsDenied(const ipc::v1::AppFilter& apps, const Windows& windows, PidOf pid_of) {
  ipc::v1::DesktopFacts desktop;
  for (const auto& window : windows) {
    ipc::v1::WindowFacts& facts = *desktop.add_windows();
    facts.set_on_screen(window.shown);
    facts.mutable_window()->set_pid(pid_of(window));
    facts.mutable_window()->set_app(window.app);
    facts.mutable_window()->set_executable(window.executable);
    *facts.mutable_window()->mutable_bounds() = window.bounds.ToProto();
  }
  return !AppFilter::From(apps).AllowsWholeScreen(desktop);
}

}  // namespace backseat
